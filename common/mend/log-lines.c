/* The aggregators' lines in one file of the log, and whether it can be judged at all. */
#include "log.h"

#define GZIP_HEADER "\x1f\x8b\x08"
#define NO_BREAK "\xc2\xa0"

enum {
    PREFIX_LENGTH = sizeof LOGGER_PREFIX - 1,
    ESCAPE = 0x1b,
    TAR_MARK_AT = 257,
    BINARY_SHOWS_IN = 64,
    /* A file can begin with the end of one cycle of each aggregator, and end within another. */
    PARTIAL_CYCLES_MOST = 2 * AGGREGATOR_COUNT,
};

#ifdef __x86_64__
#include <immintrin.h>

/* A bit for each of 32 places that has the first and the last letter of LOGGER_PREFIX. */
__attribute__((target("avx2"))) static uint64_t likely_places(const char *at)
{
    __m256i first =
        _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)at), _mm256_set1_epi8(LOGGER_PREFIX[0]));
    __m256i last = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(at + PREFIX_LENGTH - 1)),
                                     _mm256_set1_epi8(LOGGER_PREFIX[PREFIX_LENGTH - 1]));
    return (uint32_t)_mm256_movemask_epi8(_mm256_and_si256(first, last));
}

__attribute__((target("avx2"))) static const char *skip_to_prefix(const char *at, const char *end)
{
    for (; end - at >= 64 + PREFIX_LENGTH; at += 64)
        for (uint64_t places = likely_places(at) | likely_places(at + 32) << 32; places != 0;
             places &= places - 1)
            if (memcmp(at + __builtin_ctzll(places), LOGGER_PREFIX, PREFIX_LENGTH) == 0)
                return at + __builtin_ctzll(places);
    return at;
}
#endif

/* With memmem() or memchr() alone, ckpt-log is not twice as fast as ripgrep. */
static const char *find_prefix(const char *at, const char *end)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        at = skip_to_prefix(at, end);
#endif
    bool is_here = end - at >= PREFIX_LENGTH && memcmp(at, LOGGER_PREFIX, PREFIX_LENGTH) == 0;
    return is_here ? at : memmem(at, (size_t)(end - at), LOGGER_PREFIX, PREFIX_LENGTH);
}

/* Takes out a terminal's codes, such as ESC [ 31 m, and makes no-break spaces plain ones. */
static void clean_line(char *line, const char *end)
{
    char *to = line;
    if (memchr(line, ESCAPE, (size_t)(end - line)) == NULL &&
        memchr(line, NO_BREAK[0], (size_t)(end - line)) == NULL)
        return;
    for (const char *from = line; from < end; from++) {
        bool is_space = from + 1 < end && memcmp(from, NO_BREAK, 2) == 0;
        from += is_space;
        if (*from != ESCAPE || from + 1 == end || from[1] != '[')
            *to++ = (char)(is_space ? ' ' : *from);
        else
            for (from += 2; from < end && *from >= '0' && *from <= '?';)
                from++;
    }
    memset(to, ' ', (size_t)(end - to));
}

/* A line that names an aggregator. */
struct entry {
    char *line, *end;
    struct log_line parsed;
};

/* Most lines are other loggers', and one search passes over them faster than a look at each. */
static size_t find_entries(char *at, char *end, struct entry **entries)
{
    struct log_day day = {0};
    size_t count = 0;
    for (const char *name; (name = find_prefix(at, end)) != NULL;) {
        char *before = memrchr(at, '\n', (size_t)(name - at));
        char *after = memchr(name, '\n', (size_t)(end - name));
        struct entry entry = {before != NULL ? before + 1 : at, after != NULL ? after : end};
        at = entry.end;
        clean_line(entry.line, entry.end);
        if (log_line_parse(entry.line, (size_t)(entry.end - entry.line), &day, &entry.parsed))
            array_add(*entries, count, entry);
    }
    return count;
}

static void take_lines(void *context, struct worker *worker, char *lines, size_t length)
{
    char *end = lines + length;
    const char *odd = memchr(lines, *GZIP_HEADER, (size_t)(end - lines));
    bool has_gzip =
        odd != NULL && memmem(odd, (size_t)(end - odd), GZIP_HEADER, strlen(GZIP_HEADER)) != NULL;
    struct entry *entries = NULL;
    size_t count = find_entries(lines, end, &entries);

    worker_await_turn(worker);
    struct scan *scan = context;
    struct tally *tally = &scan->tally;
    if (tally->bytes == 0) {
        tally->is_tar =
            length > TAR_MARK_AT + strlen("ustar") && text_starts(lines + TAR_MARK_AT, "ustar");
        tally->is_binary =
            memchr(lines, '\0', length < BINARY_SHOWS_IN ? length : BINARY_SHOWS_IN) != NULL;
        if (!tally->is_tar && !tally->is_binary && !scan->span.origin.is_stray &&
            log_line_has_level(lines, length))
            scan->log->has_entries = true;
    }
    tally->bytes += length;
    tally->has_gzip = tally->has_gzip || has_gzip;
    const char *trace = lines;
    for (size_t i = 0; i < count; i++) {
        scan_stack_trace(scan, trace, entries[i].line);
        scan_message(scan, &entries[i].parsed);
        /* syslog and JSON put the whole stack trace on the message's own line. */
        trace = entries[i].line;
    }
    scan_stack_trace(scan, trace, end);
    free(entries);
}

/* Why no line of the file can be trusted, or NULL. */
static const char *why_all_is_void(const struct tally *tally)
{
    if (tally->is_tar)
        return "it is a tar file; unpack it, and name the logs";
    if (tally->is_binary && tally->lines == 0)
        return "it is neither text in UTF-8 nor gzip; unpack or convert it";
    /* A crash or a full disk can cut a line too, but not this many. */
    if (tally->cut_short > 1 && tally->cut_short > tally->windows / 10)
        return "its lines are folded or cut; name the original file";
    /* The file before it may have left one cycle of each aggregator to be counted here. */
    if (tally->dates > 0 && tally->whole_cycles <= AGGREGATOR_COUNT &&
        tally->partial_cycles > PARTIAL_CYCLES_MOST)
        return "it is an excerpt, with no whole cycle; name the whole log";
    return NULL;
}

/* Takes back all that the file has added since the scan stood at `before`. */
static void forget_file(struct scan *scan, const struct scan *before, size_t first_span)
{
    struct log *log = scan->log;
    scan->bare = before->bare;
    scan->last_date = before->last_date;
    scan_finish(scan);
    for (size_t i = first_span; i < log->span_count; i++) {
        if (i == first_span && before->span.first != NO_TIME)
            log->spans[i].last = before->span.last;
        else
            log->spans[i].is_void = true;
    }
    drop_void_cycles(log);
}

const char *scan_file(struct scan *scan, const char *path, struct held_file file)
{
    struct scan before = *scan;
    size_t first_span = scan->log->span_count;
    scan->path = path;
    scan->tally = (struct tally){0};
    const char *broken = stream_read(file, take_lines, scan);
    const char *problem = why_all_is_void(&scan->tally);
    bool has_evidence = problem == NULL && scan->tally.dates > 0;
    if (problem != NULL)
        forget_file(scan, &before, first_span);
    else if (broken != NULL)
        problem = scratch_format("%s; use a complete copy of it", broken);
    else if (scan->tally.has_gzip)
        problem = "it is plain text with gzip joined to it; name each file by itself";
    if (problem != NULL) {
        scan_finish(scan);
        doubt_add(scan, path, problem, scan->last_date);
    }
    if (has_evidence) {
        scan->log->file_count++;
        return NULL;
    }
    if (problem == NULL && scan->bare.path != NULL && scan->tally.lines > 0)
        return LEVEL_IS_WARN;
    return problem;
}
