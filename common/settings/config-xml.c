/* The properties in a Hadoop XML file and in the files that it includes. */
#include "files.h"
#include "settings.h"

#include <ctype.h>
#include <errno.h>
#include <expat.h>

#define XINCLUDE "http://www.w3.org/2001/XInclude "

enum {
    INCLUDE_LEVELS = 8,
    INCLUDE_LEAST_COST = 4096, /* so that the size limit also bounds the number of files */
};

/* What the children of an element mean. */
enum context {
    IN_DOCUMENT,
    IN_CONFIGURATION,
    IN_PROPERTY,
    IN_NAME,
    IN_VALUE,
    IN_FINAL,
    IN_FAILED_INCLUDE,
    IN_IGNORED,
};

static const char *const part_names[] = {"name", "value", "final", NULL};

/* What all the files of one config share. */
struct loader {
    struct config *config;
    struct fault *fault;
    bool failed;
    size_t budget;
    struct buffer parts[3]; /* of the open property, from IN_NAME on */
};

struct document {
    struct loader *loader;
    XML_Parser parser;
    const char *path;
    int level;
    enum context contexts[CONFIG_NESTING_MAX];
    const char *missing[CONFIG_NESTING_MAX]; /* why an include failed, until its fallback */
    size_t depth;
};

static void parse(struct loader *loader, const char *path, const struct buffer *xml, int level,
                  enum context context);

static void fail(struct document *document, const char *problem)
{
    if (!document->loader->failed)
        fault_set(document->loader->fault, "%s:%lu: %s", document->path,
                  (unsigned long)XML_GetCurrentLineNumber(document->parser), problem);
    document->loader->failed = true;
    XML_StopParser(document->parser, XML_FALSE);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes != NULL; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return attributes[1];
    return NULL;
}

/* An href is a URI: relative to the file that holds it, with %20 for a blank. NULL if remote. */
static const char *local_path(const char *href, const char *beside)
{
    if (text_starts(href, "file:"))
        href += strlen(text_starts(href, "file:///") ? "file://" : "file:");
    if (href[strcspn(href, ":/")] == ':' || text_starts(href, "//"))
        return NULL;
    struct buffer path = {0};
    if (*href != '/')
        buffer_format(&path, "%s/", path_directory(beside));
    for (; *href != '\0'; href++) {
        char byte = *href;
        if (byte == '%' && isxdigit((unsigned char)href[1]) && isxdigit((unsigned char)href[2])) {
            byte = (char)strtol((char[]){href[1], href[2], '\0'}, NULL, 16);
            href += 2;
        }
        buffer_add_byte(&path, byte);
    }
    return buffer_to_scratch(&path);
}

static enum context include(struct document *document, const char **attributes,
                            enum context context)
{
    struct loader *loader = document->loader;
    const char *href = attribute(attributes, "href");
    const char *path = href != NULL ? local_path(href, document->path) : NULL;
    if (path == NULL)
        fail(document, "XInclude names no local file, and only those are read; copy it here");
    else if (attribute(attributes, "xpointer") != NULL ||
             text_same(attribute(attributes, "parse"), "text"))
        fail(document, "XInclude of text or of a part of a file is not read; include whole XML");
    else if (document->level == INCLUDE_LEVELS)
        fail(document, "XInclude goes deeper than the limit of 8 levels; look for a loop");
    if (path == NULL || loader->failed)
        return IN_IGNORED;

    struct buffer xml = {0};
    int error = loader->budget < INCLUDE_LEAST_COST ? EFBIG : file_load(path, loader->budget, &xml);
    if (error != EFBIG)
        loader->budget -= xml.length > INCLUDE_LEAST_COST ? xml.length : INCLUDE_LEAST_COST;
    if (error == 0)
        parse(loader, path, &xml, document->level + 1, context);
    buffer_free(&xml);
    if (error == 0)
        return IN_IGNORED;
    const char *problem =
        scratch_format("cannot include %s: %s; correct the href", path, config_load_problem(error));
    /*
     * An include's fallback is used only where its file is missing. One that we may not read is an
     * error, as the collector may well read it.
     */
    if (error != ENOENT)
        fail(document, problem);
    document->missing[document->depth + 1] = problem;
    return IN_FAILED_INCLUDE;
}

static enum context open_property(struct loader *loader, const char **attributes)
{
    for (size_t i = 0; i < COUNT(loader->parts); i++) {
        const char *text = attribute(attributes, part_names[i]);
        loader->parts[i].length = 0;
        buffer_add_text(&loader->parts[i], text != NULL ? text : "");
    }
    return IN_PROPERTY;
}

static enum context open_element(struct document *document, const char *element,
                                 const char **attributes)
{
    enum context context = document->contexts[document->depth];
    const char *name = strrchr(element, ' ') != NULL ? strrchr(element, ' ') + 1 : element;
    if (context == IN_FAILED_INCLUDE && strcmp(element, XINCLUDE "fallback") == 0) {
        document->missing[document->depth] = NULL;
        return document->contexts[document->depth - 1];
    }
    if (context == IN_CONFIGURATION && strcmp(element, XINCLUDE "include") == 0)
        return include(document, attributes, context);
    if (context <= IN_CONFIGURATION && strcmp(name, "configuration") == 0)
        return IN_CONFIGURATION;
    if (context == IN_DOCUMENT)
        fail(document, "the top element is not <configuration>; name an ams-site.xml");
    if (context == IN_CONFIGURATION && strcmp(name, "property") == 0)
        return open_property(document->loader, attributes);
    for (size_t i = 0; context == IN_PROPERTY && part_names[i] != NULL; i++) {
        if (strcmp(name, part_names[i]) == 0) {
            document->loader->parts[i].length = 0;
            return (enum context)(IN_NAME + i);
        }
    }
    return IN_IGNORED;
}

static void on_start(void *data, const char *element, const char **attributes)
{
    struct document *document = data;
    if (document->depth + 1 == CONFIG_NESTING_MAX)
        fail(document, "elements nest deeper than the limit of 63; name an ams-site.xml");
    if (document->loader->failed)
        return;
    document->missing[document->depth + 1] = NULL;
    enum context context = open_element(document, element, attributes);
    document->contexts[++document->depth] = context;
}

static void on_end(void *data, const char *element)
{
    struct document *document = data;
    struct buffer *parts = document->loader->parts;
    (void)element;
    if (document->loader->failed)
        return;
    if (document->missing[document->depth] != NULL)
        fail(document, document->missing[document->depth]);
    if (document->contexts[document->depth--] == IN_PROPERTY)
        config_add(document->loader->config, buffer_text(&parts[0]), buffer_text(&parts[1]),
                   text_same(buffer_text(&parts[2]), "true"));
}

static void on_text(void *data, const char *text, int length)
{
    struct document *document = data;
    enum context context = document->contexts[document->depth];
    if (context >= IN_NAME && context <= IN_FINAL)
        buffer_add(&document->loader->parts[context - IN_NAME], text, (size_t)length);
}

/* expat would drop an external entity without a word, and the value with it. */
static void on_entity(void *data, const char *name, int is_parameter, const char *value, int length,
                      const char *base, const char *system_id, const char *public_id,
                      const char *notation)
{
    (void)name, (void)is_parameter, (void)value, (void)length;
    (void)base, (void)system_id, (void)public_id, (void)notation;
    fail(data, "entity declarations are not read; write the text in place");
}

static void on_skipped_entity(void *data, const char *name, int is_parameter)
{
    (void)is_parameter;
    fail(data, scratch_format(
                   "the entity %.80s is declared elsewhere, and not read; write the text in place",
                   name));
}

static int on_unknown_encoding(void *data, const char *name, XML_Encoding *encoding)
{
    (void)encoding;
    fail(data, scratch_format("the encoding %.80s is not known; save the file as UTF-8", name));
    return XML_STATUS_ERROR;
}

static void parse(struct loader *loader, const char *path, const struct buffer *xml, int level,
                  enum context context)
{
    XML_Parser parser = XML_ParserCreateNS(NULL, ' ');
    struct document document = {
        .loader = loader,
        .parser = parser,
        .path = path,
        .level = level,
        .contexts = {context},
    };
    if (parser == NULL)
        die_out_of_memory();
    XML_SetUserData(parser, &document);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetEntityDeclHandler(parser, on_entity);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    XML_SetUnknownEncodingHandler(parser, on_unknown_encoding, &document);
    bool parsed = XML_Parse(parser, xml->bytes, (int)xml->length, XML_TRUE) == XML_STATUS_OK;
    if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
        die_out_of_memory();
    if (!parsed)
        fail(&document,
             scratch_format(
                 "broken XML: %s; the collector cannot read it either, so correct the file",
                 XML_ErrorString(XML_GetErrorCode(parser))));
    XML_ParserFree(parser);
}

bool config_parse_xml(const char *path, const struct buffer *xml, struct config *config,
                      struct fault *fault)
{
    struct loader loader = {.config = config, .fault = fault, .budget = CONFIG_MAX - xml->length};
    parse(&loader, path, xml, 0, IN_DOCUMENT);
    for (size_t i = 0; i < COUNT(loader.parts); i++)
        buffer_free(&loader.parts[i]);
    return !loader.failed;
}
