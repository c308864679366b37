/* Why an ensemble could not be reached, from what became of each of its servers. */
#include "zk-private.h"

static const struct {
    const char *cause, *advice;
    bool lasting;
} troubles[] = {
    [TROUBLE_NOT_TRIED] = {"not tried in time", "name fewer at once, or raise --timeout", false},
    [TROUBLE_RESOLVER_SILENT] = {"the name lookup timed out", "check DNS, or give --zk an address",
                                 false},
    [TROUBLE_UNRESOLVED] = {"the name does not resolve", "check its spelling, /etc/hosts and DNS",
                            true},
    [TROUBLE_REFUSED] = {"connection refused", "check that ZooKeeper runs, and on that port", true},
    [TROUBLE_NO_ROUTE] = {"no route to the host", "check the address and the network", true},
    [TROUBLE_SILENT] = {"timed out with no answer",
                        "check the server and any firewall, or raise --timeout", false},
    [TROUBLE_DROPPED] = {"connections are accepted and then dropped",
                         "a server does that when it has no quorum, has reached maxClientCnxns or "
                         "wants TLS, so check that most of the ensemble is up",
                         false},
    [TROUBLE_LOCAL] = {"no socket or thread could be made", "raise this user's limits", false},
};

bool link_is_hopeless(const struct link *link)
{
    for (size_t i = 0; i < link->server_count; i++)
        if (server_busy(&link->servers[i]) || !troubles[link->servers[i].trouble].lasting)
            return false;
    return true;
}

/* Of a name's addresses, the one that got furthest tells most. The enum is in that order. */
static enum trouble trouble_of(const struct link *link, const char *host)
{
    enum trouble furthest = TROUBLE_NOT_TRIED;
    for (size_t i = 0; i < link->server_count; i++)
        if ((host == NULL || link->servers[i].host == host) && link->servers[i].trouble > furthest)
            furthest = link->servers[i].trouble;
    return furthest;
}

const char *link_explain(const struct link *link)
{
    enum trouble chief = trouble_of(link, NULL);
    struct buffer causes = {0};
    bool all_alike = true;
    for (size_t i = 0; i < link->named_count; i++) {
        enum trouble trouble = trouble_of(link, link->servers[i].host);
        all_alike = all_alike && trouble == chief;
        buffer_format(&causes, "%s%s (%s)", i > 0 ? ", " : "", troubles[trouble].cause,
                      link->servers[i].host);
    }
    const char *each = buffer_to_scratch(&causes);
    return scratch_format("cannot reach ZooKeeper at %s: %s; %s", link->hosts,
                          all_alike ? troubles[chief].cause : each, troubles[chief].advice);
}
