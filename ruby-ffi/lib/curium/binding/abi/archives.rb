# frozen_string_literal: true

module Curium
  module ABI # rubocop:disable Style/Documentation -- abi.rb describes it
    FORMAT_NPY = 0
    SAVE_COMPRESSED = 1

    declare(
      curium_file_format: %i[string pointer],
      curium_archive_open: %i[string pointer],
      curium_archive_describe: %i[uint64 pointer],
      curium_archive_check: %i[uint64 string],
      curium_archive_load: %i[uint64 string int32 pointer],
      curium_archive_save: %i[string pointer int32 pointer int32 int32]
    )
  end
end
