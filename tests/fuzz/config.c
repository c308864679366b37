/* Expansion ends, in bounded memory. The input is XML or, to reach it sooner, key=value words. */
#include "fuzz.h"

enum { KEYS_TRIED = 4 };

static void take_words(char *text, struct config *config)
{
    for (char *value; (value = strsep(&text, " ")) != NULL;) {
        const char *name = strsep(&value, "=");
        config->properties = array_grow(config->properties, config->count, sizeof(struct property));
        config->properties[config->count++] =
            (struct property){text_keep(name), value != NULL ? text_keep(value) : NULL, false};
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct config config = {0};
    struct fault fault;
    char *text = fuzz_text(bytes, length);
    if (*text == '<')
        config_parse("/nonexistent/ams-site.xml", &(struct buffer){text, strlen(text)}, &config,
                     &fault);
    else
        take_words(text, &config);
    for (size_t i = 0; i < config.count && i < KEYS_TRIED; i++) {
        const char *key = config.properties[i].name;
        char *value = NULL;
        int64_t number = 0;
        bool flag = false;
        bool expanded = config_text(&config, key, &value, &fault);
        bool is_integer = config_integer(&config, key, &number, &fault);
        assert(expanded || !is_integer);
        config_boolean(&config, key, &flag, &fault);
    }
    config_free(&config);
    return 0;
}
