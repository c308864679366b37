/* Whatever a znode holds, what we write over it reads back as our value. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *payload = (const char *)bytes;
    fuzz_text(bytes, 0);
    struct reading old = helix_decode(payload, length);
    assert((old.state == STATE_MALFORMED) == (old.error != NULL));

    struct buffer encoded = {0};
    helix_encode(&aggregators[0], payload, length, clock_now(), &encoded);
    struct reading written = helix_decode(encoded.bytes, encoded.length);
    assert(written.state == STATE_OK && written.checkpoint == clock_now());
    buffer_free(&encoded);

    char *live[] = {"c1.example.com_12001"};
    const char *owners[AGGREGATOR_COUNT];
    helix_owners(payload, length, live, COUNT(live), owners);
    return 0;
}
