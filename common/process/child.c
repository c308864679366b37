/*
 * Running a program with no shell between. It leads a session of its own, in which a watcher waits
 * on a pipe from us. When that pipe closes, even because we were killed, the watcher kills them
 * all.
 */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHUNK = 64 << 10,
    /* What it has started may keep its pipes open, so we also look at the child this often. */
    LOOK_EVERY = 200,
    DEATH_TAKES = 10 * SECOND,
    NOT_RUN = 127,
};

/* The first two are the channels. A failure to run the program comes back through the last. */
enum { LIFELINE = CHANNEL_COUNT, FAILURE, PIPE_COUNT };
enum { READ_END, WRITE_END };

static _Noreturn void watch(int lifeline, int held)
{
    char byte = 0;
    bool is_ready = dup2(lifeline, STDIN_FILENO) >= 0 && dup2(held, STDOUT_FILENO) >= 0;
    closefrom(STDERR_FILENO);
    while (is_ready && read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
        continue;
    kill(0, SIGKILL);
    _exit(NOT_RUN);
}

/* Returns only on a failure, with errno set. Afterwards, failures go to the descriptor after 2. */
static void run(const char *const *arguments, const char *directory, int held,
                int pipes[PIPE_COUNT][2])
{
    if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0)
        return;
    pid_t watcher = fork();
    if (watcher == 0)
        watch(pipes[LIFELINE][READ_END], held);
    signal(SIGPIPE, SIG_DFL);
    int nothing = open("/dev/null", O_RDONLY);
    if (watcher < 0 || nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 ||
        dup2(pipes[CHILD_OUTPUT][WRITE_END], STDOUT_FILENO) < 0 ||
        dup2(pipes[CHILD_ERRORS][WRITE_END], STDERR_FILENO) < 0 || chdir(directory) != 0)
        return;
    /* The program is another user's choice, so it gets no descriptor that root left open. */
    int failure = STDERR_FILENO + 1;
    if (dup3(pipes[FAILURE][WRITE_END], failure, O_CLOEXEC) < 0)
        return;
    pipes[FAILURE][WRITE_END] = failure;
    closefrom(failure + 1);
    execvp(arguments[0], (char **)arguments);
}

int child_start(struct child *child, const char *const *arguments, const char *directory, int held)
{
    int pipes[PIPE_COUNT][2];
    for (size_t i = 0; i < PIPE_COUNT; i++)
        if (pipe2(pipes[i], O_CLOEXEC) != 0)
            return errno;
    /* Where that signal is ignored, the kernel keeps no exit status for us. */
    signal(SIGCHLD, SIG_DFL);
    pid_t id = fork();
    if (id == 0) {
        run(arguments, directory, held, pipes);
        _exit(write(pipes[FAILURE][WRITE_END], &errno, sizeof errno) < 0 ? 1 : NOT_RUN);
    }
    if (id < 0)
        return errno;
    *child = (struct child){.id = id, .lifeline = pipes[LIFELINE][WRITE_END]};
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        child->channels[channel] = pipes[channel][READ_END];
        close(pipes[channel][WRITE_END]);
    }
    close(pipes[LIFELINE][READ_END]);
    close(pipes[FAILURE][WRITE_END]);
    int error = 0;
    if (read(pipes[FAILURE][READ_END], &error, sizeof error) > 0)
        child_finish(child);
    close(pipes[FAILURE][READ_END]);
    return error;
}

/* It is not reaped yet, so that no other process can get its id before we kill its group. */
static void look_at(struct child *child)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return;
    child->has_exited = true;
    if (info.si_code == CLD_EXITED)
        child->status = info.si_status;
    else
        child->signal = info.si_status;
}

bool child_read(struct child *child, int64_t deadline, output_taker *take, void *context)
{
    struct pollfd channels[CHANNEL_COUNT];
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        channels[channel] = (struct pollfd){.fd = child->channels[channel], .events = POLLIN};
    look_at(child);
    bool is_closed = channels[CHILD_OUTPUT].fd < 0 && channels[CHILD_ERRORS].fd < 0;
    int64_t wait = smaller(larger(deadline - clock_steady(), 0), is_closed ? 1 : LOOK_EVERY);
    if (poll(channels, CHANNEL_COUNT, child->has_exited ? 0 : (int)wait) <= 0)
        return !child->has_exited;
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        char bytes[CHUNK];
        if (channels[channel].revents == 0)
            continue;
        ssize_t got = read(channels[channel].fd, bytes, sizeof bytes);
        if (got > 0) {
            take(context, channel, bytes, (size_t)got);
        } else if (got == 0) {
            close(channels[channel].fd);
            child->channels[channel] = -1;
        }
    }
    return true;
}

void child_finish(struct child *child)
{
    kill(-child->id, SIGKILL);
    close(child->lifeline);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (child->channels[channel] >= 0)
            close(child->channels[channel]);
    /* A process that waits on a dead disk cannot be killed, and must not keep us for ever. */
    int64_t deadline = clock_steady() + DEATH_TAKES;
    while (waitpid(child->id, NULL, WNOHANG) == 0 && clock_steady() < deadline)
        poll(NULL, 0, 1);
}
