/*
 * Logs a ZooKeeper session in with Kerberos, by RFC 4752. It is run by common/zk/login.c:
 *
 *     ckpt-gssapi SERVICE HOST KEYTAB PRINCIPAL
 *
 * The last two may be empty. The session's socket is standard input. Standard output gets "ticket"
 * once the KDC has answered, and then one of "done PRINCIPAL", "denied REASON" and "cut".
 *
 * This is the only program that links dynamically, so that it uses the host's own Kerberos. It
 * keeps to functions that glibc 2.17 has, and does not use the common archive.
 */
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <gssapi/gssapi_krb5.h>
#include <krb5.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { SASL_OPCODE = 102, PACKET_MAX = 1 << 16, NAME_MAX_BYTES = 1024, NO_SECURITY_LAYER = 1 };
enum { XID_AT = 0, ERROR_AT = 12, TOKEN_LENGTH_AT = 16, TOKEN_AT = 20 };

struct login {
    const char *service, *host, *keytab, *principal;
    OM_uint32 minor; /* the detail of the last call's status */
};

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
/* This symbol alone would need glibc 2.34. Its old version will do, as we have no constructors. */
__asm__(".symver old_start_main, __libc_start_main@GLIBC_2.2.5");
#define START_MAIN old_start_main
#else
#define START_MAIN __real___libc_start_main
#endif

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker's --wrap sets these names. */
typedef int start_main(void *, int, char **, void *, void *, void *, void *);
start_main START_MAIN, __wrap___libc_start_main;

int __wrap___libc_start_main(void *entry, int argc, char **argv, void *init, void *fini,
                             void *loader_fini, void *stack_end)
{
    return START_MAIN(entry, argc, argv, init, fini, loader_fini, stack_end);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

__attribute__((format(printf, 1, 2))) static _Noreturn void finish(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDOUT_FILENO, format, arguments);
    va_end(arguments);
    _exit(0);
}

static const char *advice_for(const struct login *login, krb5_error_code code)
{
    struct in6_addr address;
    bool is_address = inet_pton(AF_INET, login->host, &address) == 1 ||
                      inet_pton(AF_INET6, login->host, &address) == 1;
    switch (code) {
    case KRB5KDC_ERR_S_PRINCIPAL_UNKNOWN:
        return is_address
                   ? "give --zk the server's host name, not its address"
                   : "give --zk the host name in the server's principal, or set --zk-service";
    case KRB5_KDC_UNREACH:
    case KRB5_REALM_UNKNOWN:
    case KRB5_REALM_CANT_RESOLVE:
        return "check the KDC and krb5.conf";
    case KRB5KRB_AP_ERR_SKEW:
        return "set this host's clock";
    default:
        return *login->keytab != '\0' ? "check the keytab and --principal against klist -k"
                                      : "get a ticket with kinit, or give --keytab";
    }
}

static void check(const struct login *login, OM_uint32 major)
{
    OM_uint32 minor = login->minor;
    gss_buffer_desc reason = GSS_C_EMPTY_BUFFER;
    OM_uint32 unused = 0;
    OM_uint32 position = 0;
    if (!GSS_ERROR(major))
        return;
    /* Kerberos's own code tells more, except where it is the word "Success" for an old ticket. */
    bool has_detail = minor != 0 && GSS_ROUTINE_ERROR(major) != GSS_S_CREDENTIALS_EXPIRED;
    gss_display_status(&unused, has_detail ? minor : major,
                       has_detail ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &position,
                       &reason);
    finish("denied %.*s; %s\n", (int)reason.length, (const char *)reason.value,
           advice_for(login, (krb5_error_code)minor));
}

/* The socket does not block, and has to stay so, since the tool shares that setting with us. */
static void transfer(void *bytes, size_t length, bool is_sending)
{
    for (size_t done = 0; done < length;) {
        poll(&(struct pollfd){.fd = STDIN_FILENO,
                              .events = is_sending ? POLLOUT : POLLIN,
                              .revents = 0},
             1, -1);
        ssize_t count = is_sending ? write(STDIN_FILENO, (char *)bytes + done, length - done)
                                   : read(STDIN_FILENO, (char *)bytes + done, length - done);
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
            finish("cut\n");
        done += count > 0 ? (size_t)count : 0;
    }
}

static int32_t number_at(const char *bytes)
{
    uint32_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return (int32_t)ntohl(number);
}

/* Sends a token, and gives the server's. It reads no byte past that reply, which is the tool's. */
static gss_buffer_desc exchange(gss_buffer_desc token, char packet[PACKET_MAX])
{
    uint32_t header[] = {htonl((uint32_t)token.length + 12), 0, htonl(SASL_OPCODE),
                         htonl((uint32_t)token.length)};
    if (token.length > PACKET_MAX - sizeof header)
        finish("denied the ticket is over the limit of 64 KiB; use a principal in fewer groups\n");
    memcpy(packet, header, sizeof header);
    if (token.length > 0)
        memcpy(packet + sizeof header, token.value, token.length);
    transfer(packet, sizeof header + token.length, true);
    transfer(packet, sizeof(int32_t), false);
    int32_t length = number_at(packet);
    if (length < TOKEN_LENGTH_AT || length > PACKET_MAX)
        finish("cut\n");
    transfer(packet, (size_t)length, false);
    if (number_at(packet + XID_AT) != 0)
        finish("cut\n");
    if (number_at(packet + ERROR_AT) != 0)
        finish("denied the server refused the ticket (error %d); check --zk-service and the host's "
               "name, and read the server's log\n",
               (int)number_at(packet + ERROR_AT));
    int32_t size = length >= TOKEN_AT ? number_at(packet + TOKEN_LENGTH_AT) : 0;
    return (gss_buffer_desc){size > 0 && size <= length - TOKEN_AT ? (size_t)size : 0,
                             packet + TOKEN_AT};
}

static gss_name_t import_name(struct login *login, const char *text, gss_OID kind)
{
    gss_name_t name = GSS_C_NO_NAME;
    check(login, gss_import_name(&login->minor, &(gss_buffer_desc){strlen(text), (char *)text},
                                 kind, &name));
    return name;
}

/* As in Hadoop, _HOST stands for this host's full name, in lower case. */
static void expand_principal(const char *pattern, char principal[NAME_MAX_BYTES])
{
    const char *mark = strstr(pattern, "/_HOST");
    char host[NAME_MAX_BYTES] = "";
    struct addrinfo *found = NULL;
    if (mark == NULL || gethostname(host, sizeof host - 1) != 0) {
        snprintf(principal, NAME_MAX_BYTES, "%s", pattern);
        return;
    }
    char *name = getaddrinfo(host, NULL, &(struct addrinfo){.ai_flags = AI_CANONNAME}, &found) == 0
                     ? found->ai_canonname
                     : host;
    for (char *byte = name; *byte != '\0'; byte++)
        *byte = (char)tolower((unsigned char)*byte);
    snprintf(principal, NAME_MAX_BYTES, "%.*s/%.255s%s", (int)(mark - pattern), pattern, name,
             mark + strlen("/_HOST"));
}

static gss_cred_id_t acquire_credentials(struct login *login)
{
    char principal[NAME_MAX_BYTES];
    char keytab[NAME_MAX_BYTES + sizeof "FILE:"];
    gss_cred_id_t credentials = GSS_C_NO_CREDENTIAL;
    if (*login->keytab != '\0') {
        /* GSSAPI would only say that there are no credentials. */
        if (access(login->keytab, R_OK) != 0)
            finish("denied cannot read the keytab %s: %s; check its path, and who may read it\n",
                   login->keytab, strerror(errno));
        /* A cache of our own keeps the keytab's ticket out of the user's. */
        snprintf(keytab, sizeof keytab, "FILE:%s", login->keytab);
        setenv("KRB5_CLIENT_KTNAME", keytab, true);
        setenv("KRB5CCNAME", "MEMORY:ckpt", true);
    }
    expand_principal(login->principal, principal);
    gss_name_t name =
        *principal != '\0' ? import_name(login, principal, GSS_C_NT_USER_NAME) : GSS_C_NO_NAME;
    check(login,
          gss_acquire_cred(&login->minor, name, GSS_C_INDEFINITE, (gss_OID_set)gss_mech_set_krb5,
                           GSS_C_INITIATE, &credentials, NULL, NULL));
    return credentials;
}

/* Gives the context, and leaves the server's offer of security layers in `reply`. */
static gss_ctx_id_t establish(struct login *login, char packet[PACKET_MAX], gss_buffer_desc *reply)
{
    char service[NAME_MAX_BYTES];
    snprintf(service, sizeof service, "%.255s@%.255s", login->service, login->host);
    gss_name_t target = import_name(login, service, GSS_C_NT_HOSTBASED_SERVICE);
    gss_cred_id_t credentials = acquire_credentials(login);
    gss_ctx_id_t context = GSS_C_NO_CONTEXT;
    for (OM_uint32 major = GSS_S_CONTINUE_NEEDED; major != GSS_S_COMPLETE;) {
        gss_buffer_desc token = GSS_C_EMPTY_BUFFER;
        major = gss_init_sec_context(&login->minor, credentials, &context, target,
                                     (gss_OID)gss_mech_krb5,
                                     GSS_C_MUTUAL_FLAG | GSS_C_SEQUENCE_FLAG | GSS_C_INTEG_FLAG, 0,
                                     GSS_C_NO_CHANNEL_BINDINGS, reply, NULL, &token, NULL, NULL);
        check(login, major);
        dprintf(STDOUT_FILENO, "ticket\n");
        *reply = exchange(token, packet);
        if (reply->length == 0)
            finish("denied the server offers no Kerberos; ask its administrator which login it "
                   "takes\n");
    }
    return context;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("ckpt-gssapi: the ckpt tools run this by themselves; see ckpt(7)\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct login login = {
        .service = argv[1], .host = argv[2], .keytab = argv[3], .principal = argv[4]};
    char packet[PACKET_MAX];
    gss_buffer_desc reply = GSS_C_EMPTY_BUFFER;
    gss_ctx_id_t context = establish(&login, packet, &reply);

    gss_buffer_desc offer = GSS_C_EMPTY_BUFFER;
    gss_buffer_desc token = GSS_C_EMPTY_BUFFER;
    char choice[] = {NO_SECURITY_LAYER, 0, 0, 0};
    check(&login, gss_unwrap(&login.minor, context, &reply, &offer, NULL, NULL));
    check(&login, gss_wrap(&login.minor, context, false, GSS_C_QOP_DEFAULT,
                           &(gss_buffer_desc){sizeof choice, choice}, NULL, &token));
    exchange(token, packet);

    gss_name_t self = GSS_C_NO_NAME;
    gss_buffer_desc name = GSS_C_EMPTY_BUFFER;
    gss_inquire_context(&login.minor, context, &self, NULL, NULL, NULL, NULL, NULL, NULL);
    gss_display_name(&login.minor, self, &name, NULL);
    finish("done %.*s\n", (int)name.length, (const char *)name.value);
}
