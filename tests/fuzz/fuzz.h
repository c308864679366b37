/* What the fuzzers share. Each checks a property, besides not crashing. */
#pragma once

#include "ckpt.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* In scratch, up to the first NUL, which the line reader refuses. */
static inline char *fuzz_text(const uint8_t *bytes, size_t length)
{
    scratch_clear();
    clock_fix(INT64_C(1700000000000));
    return scratch_format("%.*s", (int)length, length > 0 ? (const char *)bytes : "");
}
