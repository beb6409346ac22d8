"""Evaluates NumPy expressions for numpy_test_case.rb. Each line of input is a request in JSON, and gets one in reply."""

import json
import sys

import numpy as np
import scipy.io
import scipy.sparse.linalg


def decode(value):
    if not isinstance(value, dict):
        return value
    return np.frombuffer(bytes.fromhex(value["bytes"]), value["dtype"]).reshape(value["shape"]).copy()


def encode(value):
    if isinstance(value, (list, tuple)):
        return [encode(each) for each in value]
    array = np.asarray(value)
    flat = array.ravel()
    parts = [flat.real, flat.imag] if array.dtype.kind == "c" else [flat + 0 if array.dtype.kind == "b" else flat]
    return {"shape": array.shape, "parts": [part.tolist() for part in parts]}


np.seterr(all="ignore")
for line in sys.stdin:
    request = json.loads(line)
    names = {name: decode(value) for name, value in request["names"].items()}
    try:
        reply = {"result": encode(eval(request["code"], {"np": np, "scipy": scipy, **names}))}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
