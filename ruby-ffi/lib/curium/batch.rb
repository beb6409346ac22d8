# frozen_string_literal: true

require_relative "owner"

module Curium
  # Reserved handles that are released together, once nothing refers to this object. An array in one has just an id,
  # and most are garbage before anything asks for their Handle.
  class Batch
    include Undumpable

    # @return [Array<Integer>] the ids that are left, of which another thread may take the last first
    attr_reader :unused

    def initialize
      @unused = []
      @handles = {}
    end

    # A member has one Handle, whichever threads ask. Ruby changes threads at no point of the last line.
    def handle_of(id, type)
      handle = Handle.new(id, type, self)
      @handles[id] ||= handle
    end
  end
  private_constant :Batch
end
