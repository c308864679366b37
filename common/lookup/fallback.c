/* The file step. */
#include "files.h"
#include "lookup.h"

/* The state of a record that ckpt-get has not seen. */
enum { NOT_ASKED = -1 };

static bool is_settled(const struct record *record, int64_t state, bool trust)
{
    if (state == STATE_LEFTOVER || state == STATE_UNVERIFIED)
        return !trust;
    return state == STATE_OK || state == STATE_MALFORMED || state == STATE_BAD_CONFIG ||
           (state == NOT_ASKED && record_has(record, FIELD_CHECKPOINT));
}

/* We may be root, and read what the collector cannot. */
static void check_collectors_rights(struct record *record, struct reading reading)
{
    if (reading.state != STATE_OK && reading.state != STATE_ABSENT)
        return;
    unsigned lacking = file_rights_lacking(record_text(record, FIELD_FILE), &reading.reason);
    if ((lacking & MAY_READ) != 0 && reading.state == STATE_OK) {
        reading.state = STATE_MALFORMED;
        reading.error = "the collector may not read the file, so it finds no checkpoint";
        record_set_reading(record, STORE_FILE, reading);
    } else if (lacking != 0) {
        record_set_fault(record, reading.reason,
                         "the collector cannot write the file, so its checkpoint will not move on");
    }
}

static void take_from_store(struct record *record, struct reading reading)
{
    const char *pid_file = record_text(record, FIELD_PID_FILE);
    record_drop(record, OWNER_FIELDS);
    record_set_reading(record, STORE_FILE, reading);
    check_collectors_rights(record, reading);
    if (reading.state == STATE_UNREACHABLE || pid_file == NULL)
        return;
    /*
     * The pid file is written a while before the cycles begin. So its time is used only until the
     * collector has stored a checkpoint, whose time tells the steps better.
     */
    if (pid_file_holder(pid_file) == NULL)
        record_set_text(record, FIELD_OWNER, NO_OWNER);
    else if (reading.mtime != NO_TIME && file_mtime(pid_file) > reading.mtime)
        record_set(record, FIELD_SINCE, file_mtime(pid_file));
}

/* ZooKeeper has no value, so a file's is a leftover, unless the store may be the files. */
static void take_when_zk_has_none(struct record *record, struct reading reading)
{
    const char *cause = record_text(record, FIELD_ERROR);
    if (reading.state == STATE_DENIED && record_reason(record) != REASON_PARTIAL_ROOT)
        record_set_fault(
            record, REASON_FILE_HIDDEN,
            scratch_format("ZooKeeper has no checkpoint, and a file may hold one, but we %s",
                           reading.error));
    if (reading.checkpoint == NO_CHECKPOINT)
        return;
    if (record_has(record, FIELD_STORE)) {
        reading.state = STATE_LEFTOVER;
        reading.error = scratch_format(
            "%s%s", record_reason(record) == REASON_NO_ROOT ? "there is no Helix root, and " : "",
            reasons[REASON_LEFTOVER].sentence);
    } else {
        reading.state = STATE_UNVERIFIED;
        reading.error = scratch_format("the value is a file's, and only the config can say whether "
                                       "the collector reads files, so give --config. %s",
                                       cause != NULL ? cause : "ZooKeeper has none");
    }
    record_set_reading(record, STORE_FILE, reading);
}

/* ZooKeeper failed, or was not asked, so the file's value is at best a hint. */
static void take_as_hint(struct record *record, bool was_asked, struct reading reading)
{
    const char *cause = was_asked ? record_text(record, FIELD_ERROR)
                                  : "ZooKeeper was not asked; put ckpt-get first, or add --trust";
    bool is_new = record->has_new_error || !was_asked;
    if (reading.checkpoint != NO_CHECKPOINT) {
        reading.state = STATE_UNVERIFIED;
        reading.error = scratch_format("%s: %s", reasons[REASON_UNVERIFIED].sentence,
                                       cause != NULL ? cause : "ZooKeeper gave none");
    } else if (!was_asked) {
        reading =
            reading_failed(STATE_UNREACHABLE, scratch_format("no file has a value, and %s", cause));
    } else {
        return;
    }
    record_set_reading(record, STORE_FILE, reading);
    record->has_new_error = is_new;
}

void fall_back(struct settings *settings, struct record *record, bool trust)
{
    int64_t state = record_number(record, FIELD_STATE, NOT_ASKED);
    if (is_settled(record, state, trust))
        return;
    const char *file = record_text(record, FIELD_FILE);
    struct reading reading =
        file != NULL
            ? file_read_checkpoint(NULL, file)
            : reading_failed(STATE_UNREACHABLE, "the config gives no usable directory; give --dir");
    bool is_store = state == STATE_NO_ZK || record_is(record, FIELD_STORE, STORE_FILE);
    if ((trust || is_store) && !record_has(record, FIELD_PID_FILE))
        record_set_text(record, FIELD_PID_FILE, site_pid_file(settings_site_of(settings, record)));
    if (trust)
        record_set_reading(record, STORE_FILE, reading);
    else if (is_store)
        take_from_store(record, reading);
    else if (state == STATE_ABSENT)
        take_when_zk_has_none(record, reading);
    else
        take_as_hint(record, state != NOT_ASKED, reading);
}
