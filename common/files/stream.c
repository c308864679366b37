/*
 * Reading a log, which may be gzipped, and too large to hold. Two threads take turns to read a
 * chunk. Each then works on its own, since moving the bytes to another core costs more than that.
 */
#include "files-private.h"

#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK = 512 << 10, LINE_MOST = 64 << 10, PAGE = 4096, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

struct worker {
    /*
     * The room before the chunk is for the line that the last chunk ended in. The chunk starts on a
     * page, as the kernel copies faster to whole pages.
     */
    _Alignas(PAGE) char bytes[LINE_MOST + CHUNK];
    struct stream *stream;
    struct worker *other;
    sem_t may_read, may_take;
};

struct stream {
    struct worker workers[2];
    char packed[CHUNK];
    char unfinished[LINE_MOST]; /* the line that the last chunk ended in */
    size_t unfinished_length;
    lines_taker *take;
    void *context;
    int descriptor;
    bool has_begun, has_ended;
    z_stream gzip; /* its `state` is NULL for plain text */
    int inflated;  /* zlib's last result */
    int error;
};

/* Fills the whole chunk, unless the file ends first. */
static size_t read_chunk(struct stream *stream, char *chunk)
{
    size_t length = 0;
    for (ssize_t got = -1; got != 0 && length < CHUNK && stream->error == 0;) {
        /* A pipe that has no writer yet would read as empty. Only a signal makes this fail. */
        if (poll(&(struct pollfd){.fd = stream->descriptor, .events = POLLIN, .revents = 0}, 1,
                 -1) < 0)
            program_exit();
        got = read(stream->descriptor, chunk + length, CHUNK - length);
        stream->error = got < 0 && errno != EAGAIN ? errno : 0;
        length += got > 0 ? (size_t)got : 0;
    }
    return length;
}

/* gzread() is not used, as it silently passes over whatever follows the gzip stream. */
static size_t inflate_chunk(struct stream *stream, char *chunk)
{
    z_stream *gzip = &stream->gzip;
    gzip->next_out = (Bytef *)chunk;
    gzip->avail_out = CHUNK;
    while (gzip->avail_out > 0 && stream->inflated >= Z_OK) {
        if (gzip->avail_in == 0) {
            gzip->next_in = (Bytef *)stream->packed;
            gzip->avail_in = (uInt)read_chunk(stream, stream->packed);
        }
        if (stream->inflated == Z_STREAM_END && (gzip->avail_in == 0 || inflateReset(gzip) != Z_OK))
            break;
        stream->inflated = inflate(gzip, Z_NO_FLUSH);
    }
    return CHUNK - gzip->avail_out;
}

static size_t next_chunk(struct stream *stream, char *chunk)
{
    if (stream->gzip.state != NULL)
        return inflate_chunk(stream, chunk);
    size_t length = read_chunk(stream, chunk);
    bool is_gzip = !stream->has_begun && gzip_is(chunk, length);
    stream->has_begun = true;
    if (!is_gzip)
        return length;
    stream->gzip.next_in = memcpy(stream->packed, chunk, length);
    stream->gzip.avail_in = (uInt)length;
    stream->inflated = inflateInit2(&stream->gzip, GZIP_WINDOW_BITS);
    return inflate_chunk(stream, chunk);
}

/* Gives the length of the next whole lines. A chunk with no LF may have lines that end in CR. */
static size_t next_lines(struct stream *stream, char *chunk, char **lines)
{
    char *end = chunk + next_chunk(stream, chunk);
    *lines =
        memcpy(chunk - stream->unfinished_length, stream->unfinished, stream->unfinished_length);
    if (memchr(*lines, '\n', (size_t)(end - *lines)) == NULL)
        for (char *at = *lines; (at = memchr(at, '\r', (size_t)(end - at))) != NULL;)
            *at = '\n';
    const char *last = memrchr(*lines, '\n', (size_t)(end - *lines));
    stream->has_ended = end - chunk < CHUNK;
    bool is_split = last != NULL && end - last <= LINE_MOST && !stream->has_ended;
    stream->unfinished_length = is_split ? (size_t)(end - last - 1) : 0;
    memcpy(stream->unfinished, end - stream->unfinished_length, stream->unfinished_length);
    return (size_t)(end - *lines) - stream->unfinished_length;
}

/* Only the main thread takes signals, and so only its wait can fail. */
static void await(sem_t *turn)
{
    if (sem_wait(turn) != 0)
        program_exit();
}

void worker_await_turn(struct worker *worker)
{
    await(&worker->may_take);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct stream *stream = worker->stream;
    for (bool has_more = true; has_more; sem_post(&worker->other->may_take)) {
        char *lines = worker->bytes;
        await(&worker->may_read);
        size_t length =
            stream->has_ended ? 0 : next_lines(stream, worker->bytes + LINE_MOST, &lines);
        has_more = !stream->has_ended;
        sem_post(&worker->other->may_read);
        stream->take(stream->context, worker, lines, length);
    }
    return NULL;
}

int file_hold(const char *path, struct held_file *file)
{
    struct stat status = {0};
    int descriptor =
        text_same(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK);
    int error = descriptor < 0 ? errno : outcome(fstat(descriptor, &status));
    *file = (struct held_file){
        .descriptor = descriptor, .device = status.st_dev, .inode = status.st_ino};
    return error;
}

void file_release(struct held_file file)
{
    close(file.descriptor);
}

static const char *problem_of(const struct stream *stream)
{
    if (stream->error != 0)
        return strerror(stream->error);
    if (stream->inflated == Z_BUF_ERROR)
        return "its gzip stream is cut short";
    if (stream->inflated < Z_OK)
        return "its gzip stream is broken, or has plain text joined to it";
    return NULL;
}

const char *stream_read(struct held_file file, lines_taker *take, void *context)
{
    struct stream *stream = aligned_alloc(PAGE, sizeof *stream);
    if (stream == NULL)
        die_out_of_memory();
    memset(&stream->unfinished_length, 0,
           sizeof *stream - offsetof(struct stream, unfinished_length));
    stream->take = take;
    stream->context = context;
    stream->descriptor = file.descriptor;
    for (unsigned i = 0; i < COUNT(stream->workers); i++) {
        stream->workers[i].stream = stream;
        stream->workers[i].other = &stream->workers[1 - i];
        sem_init(&stream->workers[i].may_read, false, i == 0);
        sem_init(&stream->workers[i].may_take, false, i == 0);
    }
    pthread_t thread;
    if (!thread_start(&thread, work, &stream->workers[1]))
        die(STATUS_STORE, "cannot start a thread to read the log; raise this user's limits");
    work(&stream->workers[0]);
    pthread_join(thread, NULL);
    if (signals_pending())
        program_exit();
    if (stream->inflated == Z_MEM_ERROR)
        die_out_of_memory();
    const char *problem = problem_of(stream);
    inflateEnd(&stream->gzip);
    close(stream->descriptor);
    free(stream);
    return problem;
}
