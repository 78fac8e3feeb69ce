// Prints each kernel's name and VGPR spills as AMD's code object manager reads them, which is how
// the runtime does. It is declared here, so that linting needs no ROCm.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t handle;
} Handle;

enum { KIND_EXECUTABLE = 8, MOST_BYTES = 1 << 24, LONGEST_TEXT = 1 << 12 };

int amd_comgr_create_data(int kind, Handle *data);
int amd_comgr_set_data(Handle data, size_t size, const char *bytes);
int amd_comgr_get_data_metadata(Handle data, Handle *node);
int amd_comgr_metadata_lookup(Handle node, const char *key, Handle *value);
int amd_comgr_get_metadata_list_size(Handle node, size_t *size);
int amd_comgr_index_list_metadata(Handle node, size_t index, Handle *value);
int amd_comgr_get_metadata_string(Handle node, size_t *size, char *text);
int amd_comgr_symbol_lookup(Handle data, const char *name, Handle *symbol);

#define CHECK(call)                                                                                \
    ((call) ? (fprintf(stderr, "failed: %s\n", #call), exit(EXIT_FAILURE)) : (void)0)

static const char *field(Handle kernel, const char *key) {
    static char text[LONGEST_TEXT];
    Handle value;
    size_t size;
    CHECK(amd_comgr_metadata_lookup(kernel, key, &value));
    CHECK(amd_comgr_get_metadata_string(value, &size, NULL) || size > sizeof text);
    CHECK(amd_comgr_get_metadata_string(value, &size, text));
    return text;
}

int main(void) {
    static char bytes[MOST_BYTES];
    Handle data, root, kernels, kernel, symbol;
    size_t count;
    CHECK(amd_comgr_create_data(KIND_EXECUTABLE, &data));
    CHECK(amd_comgr_set_data(data, fread(bytes, 1, sizeof bytes, stdin), bytes));
    CHECK(amd_comgr_get_data_metadata(data, &root));
    CHECK(amd_comgr_metadata_lookup(root, "amdhsa.kernels", &kernels));
    CHECK(amd_comgr_get_metadata_list_size(kernels, &count));
    for (size_t i = 0; i < count; i++) {
        CHECK(amd_comgr_index_list_metadata(kernels, i, &kernel));
        CHECK(amd_comgr_symbol_lookup(data, field(kernel, ".symbol"), &symbol));
        printf("%s ", field(kernel, ".name"));
        puts(field(kernel, ".vgpr_spill_count"));
    }
    return EXIT_SUCCESS;
}
