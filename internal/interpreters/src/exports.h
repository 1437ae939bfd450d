// The exports of an interpreter's module. Each hands its call to the kit, which is among the module's files.
#include <unistd.h>

// serve answers for a role, or gives the manifest if the role is empty. It returns 0 on success.
static int serve(const char *role);

#define EXPORT(name, role) \
	__attribute__((export_name("harness_" #name))) int harness_##name(void) { return serve(role); }

EXPORT(manifest, "")
EXPORT(settle, "settle")
EXPORT(inject, "inject")
EXPORT(distill, "distill")
EXPORT(plan, "plan")
EXPORT(verify, "verify")
EXPORT(judge, "judge")

// Between calls all state is in the memory, so the host may fill it from a snapshot.
// This grows it to the number of pages that standard input gives.
__attribute__((export_name("harness_snapshot"))) int harness_snapshot(void) {
	size_t pages = 0, now = __builtin_wasm_memory_size(0);
	read(STDIN_FILENO, &pages, sizeof pages);
	return pages > now && __builtin_wasm_memory_grow(0, pages - now) == (size_t)-1;
}
