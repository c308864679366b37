/* An ensemble's normal form is its own normal form. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct ensemble first;
    struct ensemble second;
    struct fault fault;
    if (!ensemble_parse(fuzz_text(bytes, length), &first, &fault))
        return 0;
    const char *normal = ensemble_format(&first);
    bool parsed = ensemble_parse(normal, &second, &fault);
    assert(parsed && strcmp(normal, ensemble_format(&second)) == 0);
    assert(strcmp(ensemble_chroot(normal), first.chroot) == 0);
    assert(*first.chroot == '\0' || znode_path_is_valid(first.chroot));
    return 0;
}
