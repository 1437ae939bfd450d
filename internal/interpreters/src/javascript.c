// QuickJS as a plugin. It starts at the first call, and leaves the rest to kit/serve.js.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "columns.h"
#include "exports.h"
#include "quickjs.h"

#define FUNCTION(name) static JSValue name(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)

// load returns a file's bytes with a zero after them, or NULL.
static char *load(const char *path, size_t *size) {
	struct stat about;
	FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
	if (!file) return NULL;
	char *bytes = malloc(about.st_size + 1);
	if (bytes) bytes[*size = fread(bytes, 1, about.st_size, file)] = 0;
	fclose(file);
	return bytes;
}

// file(path) returns an ArrayBuffer, or undefined if there is no such file.
FUNCTION(file) {
	const char *path = JS_ToCString(ctx, argv[0]);
	if (!path) return JS_EXCEPTION;
	size_t size;
	char *bytes = load(path, &size);
	JSValue buffer = bytes ? JS_NewArrayBufferCopy(ctx, (uint8_t *)bytes, size) : JS_UNDEFINED;
	free(bytes);
	JS_FreeCString(ctx, path);
	return buffer;
}

// input(buffer) fills an ArrayBuffer from standard input, and reports whether there was enough.
FUNCTION(input) {
	size_t size;
	uint8_t *into = JS_GetArrayBuffer(ctx, &size, argv[0]);
	if (!into) return JS_EXCEPTION;
	for (ssize_t n; size > 0 && (n = read(STDIN_FILENO, into, size)) > 0; into += n) size -= n;
	return JS_NewBool(ctx, size == 0);
}

// output(descriptor, text) writes text as UTF-8.
FUNCTION(output) {
	int32_t descriptor;
	size_t size;
	const char *text = JS_ToInt32(ctx, &descriptor, argv[0]) ? NULL : JS_ToCStringLen(ctx, &size, argv[1]);
	if (!text) return JS_EXCEPTION;
	write(descriptor, text, size);
	JS_FreeCString(ctx, text);
	return JS_UNDEFINED;
}

// decode(buffer) returns the text of an ArrayBuffer of UTF-8.
FUNCTION(decode) {
	size_t size;
	uint8_t *bytes = JS_GetArrayBuffer(ctx, &size, argv[0]);
	return bytes ? JS_NewStringLen(ctx, (const char *)bytes, size) : JS_EXCEPTION;
}

// columns(buffer, at, count, layout) reads count records, and returns an array of cells for each letter of the layout.
FUNCTION(columns) {
	size_t size, width;
	uint32_t at, count;
	uint8_t *data = JS_GetArrayBuffer(ctx, &size, argv[0]);
	if (!data || JS_ToUint32(ctx, &at, argv[1]) || JS_ToUint32(ctx, &count, argv[2])) return JS_EXCEPTION;
	if (at > size || count > size - at) return JS_UNDEFINED;
	const char *layout = JS_ToCStringLen(ctx, &width, argv[3]);
	if (!layout) return JS_EXCEPTION;

	JSValue all = JS_NewArray(ctx), each[width];
	for (size_t j = 0; j < width; j++) JS_DefinePropertyValueUint32(ctx, all, j, each[j] = JS_NewArray(ctx), JS_PROP_C_W_E);
	reader records = {data, at, size};
	for (uint32_t i = 0; i < count && !records.failed; i++) {
		reader record = read_sized(&records);
		for (size_t j = 0; j < width; j++) {
			cell c = read_cell(&record, layout[j]);
			if (layout[j] == '-') continue;
			JSValue value = c.text ? JS_NewStringLen(ctx, c.text, c.number) : JS_NewInt64(ctx, c.number);
			JS_SetPropertyUint32(ctx, each[j], i, value);
		}
		records.failed |= record.failed;
	}
	JS_FreeCString(ctx, layout);
	if (!records.failed) return all;
	JS_FreeValue(ctx, all);
	return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
	JS_CFUNC_DEF("file", 1, file),     JS_CFUNC_DEF("input", 1, input),     JS_CFUNC_DEF("output", 2, output),
	JS_CFUNC_DEF("decode", 1, decode), JS_CFUNC_DEF("columns", 4, columns),
};

static JSValue sandbox; // the object with those functions, to which the kit adds serve and missing

// call calls a function of the kit with one string.
static JSValue call(JSContext *ctx, const char *name, const char *text) {
	JSValue function = JS_GetPropertyStr(ctx, sandbox, name), argument = JS_NewString(ctx, text);
	JSValue result = JS_Call(ctx, function, JS_UNDEFINED, 1, &argument);
	JS_FreeValue(ctx, function);
	JS_FreeValue(ctx, argument);
	return result;
}

static JSModuleDef *load_module(JSContext *ctx, const char *name, void *opaque) {
	size_t size;
	const char *extension = strrchr(name, '.');
	bool script = extension && (strcmp(extension, ".js") == 0 || strcmp(extension, ".mjs") == 0);
	char *source = script ? load(name, &size) : NULL;
	if (!source) {
		JS_FreeValue(ctx, call(ctx, "missing", name)); // it throws
		return NULL;
	}
	JSValue module = JS_Eval(ctx, source, size, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
	free(source);
	if (JS_IsException(module)) return NULL;
	JS_FreeValue(ctx, module); // the context holds it
	return JS_VALUE_GET_PTR(module);
}

// finish runs the jobs that a promise waits for, and returns its number. If it has none, it logs why and returns 1.
static int finish(JSContext *ctx, JSValue promise) {
	for (JSContext *other; JS_ExecutePendingJob(JS_GetRuntime(ctx), &other) > 0;) continue;
	bool threw = JS_IsException(promise), kept = !threw && JS_PromiseState(ctx, promise) == JS_PROMISE_FULFILLED;
	JSValue result = threw ? JS_GetException(ctx) : JS_PromiseResult(ctx, promise);
	int32_t code = 1;
	if (kept) {
		JS_ToInt32(ctx, &code, result);
	} else {
		const char *why = JS_IsUndefined(result) ? "Error: it awaits a promise that nothing will settle" : JS_ToCString(ctx, result);
		fprintf(stderr, "panic: uncaught %s\n", why ? why : "out of memory");
	}
	JS_FreeValue(ctx, result);
	JS_FreeValue(ctx, promise);
	return code;
}

static int serve(const char *role) {
	static JSContext *ctx;
	if (!ctx) {
		ctx = JS_NewContext(JS_NewRuntime());
		JS_SetModuleLoaderFunc(JS_GetRuntime(ctx), NULL, load_module, NULL);
		sandbox = JS_NewObject(ctx);
		JS_SetPropertyFunctionList(ctx, sandbox, functions, sizeof functions / sizeof *functions);
		JSValue global = JS_GetGlobalObject(ctx);
		JS_SetPropertyStr(ctx, global, "harnessSandbox", JS_DupValue(ctx, sandbox));
		JS_FreeValue(ctx, global);
		if (finish(ctx, JS_LoadModule(ctx, "", "kit/serve.js"))) return 1;
	}
	return finish(ctx, call(ctx, "serve", role));
}
