// Making, reading, writing and exchanging arrays.

#include <array>
#include <cstddef>

#include "dlpack_layout.hpp"
#include "table.hpp"

namespace curium::calls::notation {

void add_arrays(Table& table) {
  CALL(array_new, dtype(), device, shape({2, 3}), count, made);
  CALL(array_full, dtype(), device, shape({2, 3}), count, operand(1.5), made);
  CALL(array_seq, dtype(), device, shape({2, 3}), count, operand(1), operand(2), made);
  CALL(array_from_bytes, dtype(), device, shape({2, 3}), count, {Role::Bytes, 48}, count, made);
  CALL(array_copy, the(Transposed), made);
  CALL(array_cast, the(Vector), dtype(CURIUM_INT16), made);
  CALL(array_swap_bytes, the(Vector), made);
  CALL(array_to, the(Pinned), device, made);
  CALL(array_describe, the(Deep), result<curium_array_info>);
  CALL(array_read, the(Doubled), {Role::Buffer, 48}, count);
  CALL(array_read, the(Picked), {Role::Buffer, 32}, count);
  CALL(array_item, the(Single), result<curium_value>);
  CALL(array_get, the(Centred), integers({1, -1}), count, result<curium_value>);
  CALL(array_evaluate, the(Centred));
  CALL(evaluate_all, list({the(Centred), the(Totals)}), count);
  CALL(array_evaluate, the(Doubled)).bystanders = {Profile};
  CALL(array_index, the(Deep),
       list({subscript(CURIUM_INDEX_AT, 1), subscript(CURIUM_INDEX_NEW_AXIS), subscript(CURIUM_INDEX_REST),
             subscript(CURIUM_INDEX_RANGE, 0, 1)}),
       count, made);
  CALL(array_index, the(Matrix), list({subscript(Positions), subscript(CURIUM_INDEX_RANGE, 1, 2)}), count, made);
  CALL(array_index, the(Doubled), list({subscript(Mask)}), count, made);
  CALL(array_at, the(Matrix), list({subscript(Positions), subscript(CURIUM_INDEX_RANGE, 0, 3)}), count, made);
  CALL(array_transpose, the(Matrix), axes({1, 0}), count, made);
  CALL(array_reshape, the(Transposed), shape({2, 8}), count, made);
  CALL(array_reshape_copy, the(Transposed), shape({2, 8}), count, made);
  CALL(array_load, name(scratch_path("vector.npy")), device, made);
  CALL(array_save, the(Centred), name(scratch_path("saved.npy")));
  CALL(file_format, name(scratch_path("vector.npy")), result<std::int32_t>);
  CALL(archive_open, name(scratch_path("vector.safetensors")), made);
  CALL(archive_describe, the(Archive), varying<curium_archive_info>);
  CALL(archive_check, the(Archive), text("vector"));
  CALL(archive_load, the(Archive), text("vector"), device, made);
  CALL(archive_save, name(scratch_path("saved.safetensors")),
       list({fields({text("a"), the(Centred)}), fields({text("b"), the(Transposed)})}), count,
       list({fields({text("key"), text("value")})}), count, flags(0, CURIUM_SAVE_COMPRESSED));
}

/// The bystanders are pending on the target, and make the barrier take each of its ways.
void add_writes(Table& table) {
  CALL(array_store, the(Vector), operand(Doubled));
  CALL(array_store, the(Middle), operand(Ascending)).bystanders = {Doubled};
  CALL(array_store, the(Picked), operand(Ascending)).bystanders = {Doubled, Mask};
  CALL(array_store, the(Matrix), operand(Transposed)).bystanders = {Centred};
  CALL(array_store, the(Unwritten), operand(Vector));
  CALL(array_store, the(Exported), operand(Doubled));
  CALL(array_store, the(Large), operand(1));
  CALL(array_set, the(Matrix), integers({1, 2}), count, operand(0.5)).bystanders = {Totals};
  CALL(array_set, the(Unwritten), integers({3}), count, operand(Single));
  CALL(scatter_add, the(Vector), list({subscript(Positions)}), count, operand(Ascending)).bystanders = {Doubled};
  CALL(put_along_axis, the(Vector), the(Positions), operand(2), axis(0)).bystanders = {Doubled};
  CALL(scatter_extreme, the(Vector), list({subscript(Positions)}), count, operand(Ascending), integer(1)).bystanders = {
      Doubled};
  CALL(apply_inplace, op(CURIUM_OP_ADD), list({value(Middle), value(1)}), count, the(Middle), made).bystanders = {Mask};
  CALL(apply_inplace, op(CURIUM_OP_ADD), list({value(Pivots), value(0.5)}), count, the(Pivots), made);
  CALL(array_free, the(Vector)).bystanders = {Doubled};
  CALL(scope_new, made);
  CALL(scope_add, the(OtherScope), the(Matrix));
  CALL(scope_spare, the(Scope), the(Vector), optional(the(OtherScope)));
  CALL(scope_free, the(Scope));
  CALL(array_keep, the(Vector));
}

void add_dlpack(Table& table) {
  using capi::dlpack::Unversioned;
  using capi::dlpack::Versioned;
  const Argument stream = fixed(CURIUM_DLPACK_LEGACY_STREAM);
  CALL(array_to_dlpack, the(Transposed), stream, {Role::TensorResult, sizeof(void*), offsetof(Versioned, deleter)})
      .bystanders = {Totals};
  CALL(array_to_dlpack_unversioned, the(Doubled), stream,
       {Role::TensorResult, sizeof(void*), offsetof(Unversioned, deleter)});

  static std::array<double, 6> elements{1, 2, 3, 4, 5, 6};
  const Argument none = fixed(0);
  const Argument one_lane_of_doubles = narrow(integer(0x1'40'02));
  const Argument tensor =
      fields({fixed(reinterpret_cast<std::int64_t>(elements.data())), narrow(fixed(1)), narrow(none), narrow(fixed(2)),
              one_lane_of_doubles, record({fixed(2), fixed(3)}), none, none});
  CALL(array_from_dlpack, record({narrow(choice(1, 1, 1)), narrow(integer(0)), none, none, integer(0), tensor}), made);
  CALL(array_from_dlpack_unversioned, record({tensor, none, none}), made);
}

}  // namespace curium::calls::notation
