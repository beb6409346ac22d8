"""Exchanges arrays with each library through examples/python/curium.py. The argument names the class to run."""

import threading
import unittest
import weakref

import curium


class Exchanges:
    """What every library must pass. `peer` is its module."""

    types = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "float32", "float64",
             "complex64", "complex128"]

    def make(self, elements, dtype="float64"):
        return self.peer.array(elements, dtype=dtype)

    def address(self, array):
        return array.ctypes.data

    def layouts(self, table):
        return [table, table.T, table[1:, ::2], table[1, 2:3], table[::-1, ::-1]]

    def test_types(self):
        for dtype in self.types:
            with self.subTest(dtype):
                array = self.make([1, 2, 3], dtype)
                shared = curium.from_dlpack(array)
                back = self.peer.from_dlpack(shared)
                self.assertEqual((back.dtype, self.address(back)), (array.dtype, self.address(array)))
                self.assertEqual(self.peer.from_dlpack(shared + shared).tolist(), [2, 4, 6])

    def test_layouts(self):
        for view in self.layouts(self.make([[1, 2, 3], [4, 5, 6], [7, 8, 9]])):
            shared = curium.from_dlpack(view)
            expected = (view * 2).tolist()
            shared.store(shared * 2)
            self.assertEqual(view.tolist(), expected)
            self.assertEqual(self.peer.from_dlpack(shared).tolist(), expected)

    def test_no_axes_and_no_elements(self):
        for array in [self.make(2.5), self.make([[], []])]:
            back = self.peer.from_dlpack(curium.from_dlpack(array))
            self.assertEqual((back.shape, back.tolist()), (array.shape, array.tolist()))

    def test_booleans(self):
        array = self.make([True, False], "bool")
        try:
            array.__dlpack__()
        except (BufferError, TypeError):
            self.skipTest("this release exports no booleans")
        back = self.peer.from_dlpack(curium.from_dlpack(array))
        self.assertEqual((back.dtype, back.tolist()), (array.dtype, [True, False]))


class WithNumPy(Exchanges, unittest.TestCase):
    def setUp(self):
        self.peer = __import__("numpy")

    def test_the_array_lasts_as_long_as_curium_needs_it(self):
        array = self.make([1, 2, 3])
        watch = weakref.ref(array)
        holders = [self.peer.from_dlpack(curium.from_dlpack(array))]
        del array
        self.assertIsNotNone(watch())
        thread = threading.Thread(target=holders.clear)
        thread.start()
        thread.join()
        self.assertIsNone(watch())

    def test_read_only(self):
        array = self.make([1, 2, 3])
        array.flags.writeable = False
        try:
            shared = curium.from_dlpack(array)
        except (BufferError, TypeError):
            self.skipTest("this release exports nothing that is read-only")
        self.assertRaisesRegex(curium.Error, "read-only", shared.store, 0)
        self.assertFalse(self.peer.from_dlpack(shared).flags.writeable)

    def test_threads_that_exchange_at_once(self):
        sums = []

        def exchange():
            shared = (curium.from_dlpack(self.make([i])) + 1 for i in range(300))
            sums.append(sum(self.peer.from_dlpack(array)[0] for array in shared))

        threads = [threading.Thread(target=exchange) for _ in range(4)]
        for step in [threading.Thread.start, threading.Thread.join]:
            list(map(step, threads))
        self.assertEqual(sums, [45150] * 4)


class OnGpu(Exchanges):
    def test_streams_are_ordered_and_memory_is_not_reused_early(self):
        size = 1 << 26
        with self.own_stream():
            for turn in range(1, 6):
                x = self.make([turn]) + self.zeros(size)
                for _ in range(20):
                    x += 1
                result = curium.from_dlpack(x)
                del x
                for _ in range(20):
                    result.store(result + 1)
                result = result * 2
                scribble = self.zeros(size)  # would take x's memory, had that been given back
                y = self.peer.from_dlpack(result)
                del result, scribble
                self.assertEqual((y.min().item(), y.max().item()), (2 * turn + 80,) * 2)


class WithTorch(OnGpu, unittest.TestCase):
    types = Exchanges.types + ["bfloat16"]

    def setUp(self):
        self.peer = __import__("torch")

    def make(self, elements, dtype="float64"):
        return self.peer.tensor(elements, dtype=getattr(self.peer, dtype), device="cuda")

    def zeros(self, size):
        return self.peer.zeros(size, dtype=self.peer.float64, device="cuda")

    def address(self, array):
        return array.data_ptr()

    def layouts(self, table):  # PyTorch has no negative strides
        return [table, table.T, table[1:, ::2], table[1, 2:3], table.cpu(), table.cpu().pin_memory()]

    def own_stream(self):
        return self.peer.cuda.stream(self.peer.cuda.Stream())


class WithCuPy(OnGpu, unittest.TestCase):
    def setUp(self):
        self.peer = __import__("cupy")

    def zeros(self, size):
        return self.peer.zeros(size)

    def address(self, array):
        return array.data.ptr

    def own_stream(self):
        return self.peer.cuda.Stream(non_blocking=True)


if __name__ == "__main__":
    unittest.main()
