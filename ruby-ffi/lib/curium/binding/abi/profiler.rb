# frozen_string_literal: true

module Curium
  module ABI # rubocop:disable Style/Documentation -- abi.rb describes it
    OK_RECORDED = 202
    ORIGIN_ON_DEMAND = -1

    declare(
      curium_profile_start: %i[int32 int64 pointer],
      curium_profile_stop: %i[uint64 pointer],
      curium_profile_range_begin: %i[string pointer]
    )
  end
end
