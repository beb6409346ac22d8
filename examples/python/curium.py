"""A small binding of Curium's C interface through ctypes, whose arrays speak DLPack."""

import os
from ctypes import (CDLL, Structure, Union, byref, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p,
                    py_object, pythonapi, string_at)

library = CDLL(os.environ.get("CURIUM_LIBRARY", "libcurium.so.1"))

# From curium.h.
CPU = -1
VALUE_ARRAY, VALUE_REAL = 0, 3
OP_ADD, OP_MULTIPLY = 0, 2
REDUCE_SUM = 0

# From DLPack. A capsule keeps the address of its name, so these must stay alive.
DL_CPU, DL_CUDA = 1, 2
VERSIONED, USED_VERSIONED = b"dltensor_versioned", b"used_dltensor_versioned"
UNVERSIONED, USED_UNVERSIONED = b"dltensor", b"used_dltensor"

pythonapi.PyCapsule_New.restype = py_object
pythonapi.PyCapsule_GetPointer.restype = c_void_p


class Call(Structure):
    _fields_ = [("garbage", c_int32), ("nonblocking", c_int32), ("message", c_void_p), ("stream", c_uint64),
                ("origin", c_int64), ("reserved", c_int64 * 4)]


class Value(Structure):
    class As(Union):
        _fields_ = [("array", c_uint64), ("real", c_double), ("parts", c_double * 2)]

    _fields_ = [("kind", c_int64), ("content", As)]


class Info(Structure):
    _fields_ = [("dtype", c_int32), ("device", c_int32), ("flags", c_int32), ("rank", c_int32), ("shape", c_int64 * 32)]


class Error(RuntimeError):
    pass


def invoke(function, *arguments):
    """Calls a function, whose last parameter is a curium_call, and raises its error."""
    call = Call()
    if getattr(library, function)(*arguments, byref(call)) != 0:
        message = string_at(call.message).decode()
        library.curium_string_free(c_void_p(call.message))
        raise Error(message)


def result_of(kind, function, *arguments):
    result = kind()
    invoke(function, *arguments, byref(result))
    return result


def value_of(operand):
    if isinstance(operand, Array):
        return Value(VALUE_ARRAY, Value.As(array=operand.handle))
    return Value(VALUE_REAL, Value.As(real=operand))


class Array:
    """Owns one curium_array."""

    def __init__(self, function, *arguments):
        self.handle = c_uint64()
        invoke(function, *arguments, byref(self.handle))

    def __del__(self, release=library.curium_release):  # during exit, the globals may be gone
        release(self.handle, None)

    def __add__(self, other):
        return self.apply(OP_ADD, other)

    def __mul__(self, other):
        return self.apply(OP_MULTIPLY, other)

    def apply(self, op, other):
        return Array("curium_apply", op, (Value * 2)(value_of(self), value_of(other)), 2)

    def store(self, source):
        invoke("curium_array_store", self.handle, byref(value_of(source)))

    def sum(self):
        """The sum of an array of floats."""
        total = Array("curium_reduce", REDUCE_SUM, self.handle, None, 0, 0)
        return result_of(Value, "curium_array_item", total.handle).content.real

    def __dlpack_device__(self):
        device = result_of(Info, "curium_array_describe", self.handle).device
        return (DL_CPU, 0) if device == CPU else (DL_CUDA, device)

    def __dlpack__(self, *, stream=None, max_version=None, dl_device=None, copy=None):
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("this binding only shares an array where it is")
        versioned = max_version is not None and max_version[0] >= 1
        function = "curium_array_to_dlpack" if versioned else "curium_array_to_dlpack_unversioned"
        tensor = result_of(c_void_p, function, self.handle, c_int64(stream or 0))
        # A capsule that nobody takes leaks its tensor. The destructor that mends that cannot be written in Python.
        return pythonapi.PyCapsule_New(tensor, VERSIONED if versioned else UNVERSIONED, None)


def default_stream(gpu):
    """The address of the CUstream that Curium's work on a GPU goes to."""
    stream = result_of(c_uint64, "curium_stream_default", gpu)
    address = result_of(c_void_p, "curium_stream_native", stream).value
    invoke("curium_release", stream)  # a device's default stream lasts without a handle
    return address


def from_dlpack(source):
    """An Array over the elements of another library's array."""
    place, index = source.__dlpack_device__()
    stream = default_stream(index) if place == DL_CUDA else None
    try:
        capsule = py_object(source.__dlpack__(stream=stream, max_version=(1, 0)))
    except TypeError:  # it predates DLPack 1
        capsule = py_object(source.__dlpack__(stream=stream))

    if pythonapi.PyCapsule_IsValid(capsule, VERSIONED):
        function, name, used = "curium_array_from_dlpack", VERSIONED, USED_VERSIONED
    else:
        function, name, used = "curium_array_from_dlpack_unversioned", UNVERSIONED, USED_UNVERSIONED
    array = Array(function, c_void_p(pythonapi.PyCapsule_GetPointer(capsule, name)))
    pythonapi.PyCapsule_SetName(capsule, used)
    return array
