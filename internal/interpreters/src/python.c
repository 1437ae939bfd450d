// CPython as a plugin. It starts at the first call, and leaves the rest to kit/_serve.py.
#include <Python.h>

#include "columns.h"
#include "exports.h"

// columns(data, at, count, layout) reads count records, and returns a list of cells for each letter of the layout.
static PyObject *columns(PyObject *self, PyObject *args) {
	const char *data, *layout;
	Py_ssize_t size, at, count, width;
	if (!PyArg_ParseTuple(args, "y#nns#", &data, &size, &at, &count, &layout, &width)) return NULL;
	if (at < 0 || count < 0 || count > size - at) Py_RETURN_NONE;

	PyObject *all = PyList_New(width);
	if (!all) return NULL;
	for (Py_ssize_t j = 0; j < width; j++) {
		PyObject *column = PyList_New(layout[j] == '-' ? 0 : count);
		if (!column) goto failed;
		PyList_SET_ITEM(all, j, column);
	}
	reader records = {(const uint8_t *)data, at, size};
	for (Py_ssize_t i = 0; i < count; i++) {
		reader record = read_sized(&records);
		for (Py_ssize_t j = 0; j < width; j++) {
			cell c = read_cell(&record, layout[j]);
			if (layout[j] == '-') continue;
			PyObject *value = c.text ? PyUnicode_DecodeUTF8(c.text, c.number, "replace") : PyLong_FromLongLong(c.number);
			if (!value) goto failed;
			PyList_SET_ITEM(PyList_GET_ITEM(all, j), i, value);
		}
		if (record.failed) {
			Py_DECREF(all);
			Py_RETURN_NONE;
		}
	}
	return all;
failed:
	Py_DECREF(all);
	return NULL;
}

static PyMethodDef methods[] = {{"columns", columns, METH_VARARGS}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_harness", .m_methods = methods};

static PyObject *create(void) { return PyModule_Create(&definition); }

static void check(PyStatus status) {
	if (PyStatus_Exception(status)) Py_ExitStatusException(status);
}

static void start(void) {
	PyPreConfig early;
	PyPreConfig_InitIsolatedConfig(&early);
	early.utf8_mode = 1;
	check(Py_PreInitialize(&early));

	PyConfig config;
	PyConfig_InitIsolatedConfig(&config);
	config.site_import = config.write_bytecode = 0;
	config.use_hash_seed = 1; // so that sets have the same order in every run
	config.module_search_paths_set = 1;
	check(PyWideStringList_Append(&config.module_search_paths, L"/.python"));
	check(PyWideStringList_Append(&config.module_search_paths, L"/"));
	check(PyConfig_SetString(&config, &config.home, L"/"));
	PyImport_AppendInittab("_harness", create);
	check(Py_InitializeFromConfig(&config));
	PyConfig_Clear(&config);
}

static int serve(const char *role) {
	static PyObject *kit;
	if (!Py_IsInitialized()) start();
	if (!kit) kit = PyImport_ImportModule("kit._serve");
	PyObject *status = kit ? PyObject_CallMethod(kit, "serve", "s", role) : NULL;
	if (!status) {
		PyErr_Print();
		return 1;
	}
	int code = PyLong_AsLong(status);
	Py_DECREF(status);
	return code;
}
