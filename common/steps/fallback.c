/* The file step. */
#include "files.h"
#include "steps.h"

/* The state of a record that ckpt-get has not seen. */
enum { NOT_ASKED = -1 };

void explain_reading(const struct record *record)
{
    const char *error = record_text(record, FIELD_ERROR);
    bool is_its_own = record_is(record, FIELD_STATE, STATE_MALFORMED) ||
                      record_is(record, FIELD_STATE, STATE_LEFTOVER);
    if (error != NULL)
        output_explain(is_its_own ? record->aggregator->short_name : NULL, error);
}

static bool is_settled(const struct record *record, int64_t state, bool trust)
{
    if (state == STATE_LEFTOVER || state == STATE_UNVERIFIED)
        return !trust;
    return state == STATE_OK || state == STATE_MALFORMED ||
           (state == NOT_ASKED && record_has(record, FIELD_CHECKPOINT));
}

/* The collector is on ZooKeeper, or may be, so the file's value is at best a hint. */
static void take_as_hint(struct record *record, int64_t state, struct reading reading)
{
    const char *cause = record_text(record, FIELD_ERROR);
    if (state == NOT_ASKED)
        cause = "ZooKeeper was not asked; put ckpt-get first, or add --trust";
    if (reading.checkpoint != NO_CHECKPOINT && state == STATE_ABSENT) {
        reading.state = STATE_LEFTOVER;
        reading.error =
            "only a file has a checkpoint, and a collector on ZooKeeper ignores it and "
            "starts afresh; to keep it, pipe ckpt-fallback --trust to ckpt-set --store zk";
    } else if (reading.checkpoint != NO_CHECKPOINT) {
        reading.state = STATE_UNVERIFIED;
        reading.error = scratch_format("the value is a file's, and may be stale: %s",
                                       cause != NULL ? cause : "ZooKeeper gave none");
    } else if (state == NOT_ASKED) {
        reading =
            reading_failed(STATE_UNREACHABLE, scratch_format("no file has a value, and %s", cause));
    } else {
        return;
    }
    record_set_reading(record, STORE_FILE, reading);
    /* ckpt-get has said why ZooKeeper failed. */
    if (state == NOT_ASKED || state == STATE_ABSENT)
        explain_reading(record);
}

void fall_back(struct record *record, bool trust)
{
    int64_t state = record_number(record, FIELD_STATE, NOT_ASKED);
    if (is_settled(record, state, trust))
        return;
    struct reading reading = file_read_checkpoint(record_text(record, FIELD_FILE));
    bool file_is_store =
        trust || state == STATE_NO_ZK || record_is(record, FIELD_STORE, STORE_FILE);
    /* With no Helix root either store may be in use, but a missing directory is none. */
    bool file_may_be_store = state == STATE_ABSENT && !record_has(record, FIELD_STORE) &&
                             reading.state != STATE_UNREACHABLE;
    if (file_is_store || file_may_be_store) {
        record_set_reading(record, STORE_FILE, reading);
        explain_reading(record);
    } else {
        take_as_hint(record, state, reading);
    }
}
