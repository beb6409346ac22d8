# frozen_string_literal: true

require_relative "owner"

module Curium
  # Handles that are released together, once nothing refers to this object. An array in one has just an id,
  # and most are garbage before anything asks for their Handle.
  class Batch
    include Undumpable

    # @return [Integer] what a finalizer is given, which keeps nothing alive
    attr_reader :key

    def initialize
      @key = object_id
      @handles = {}
    end

    # A member has one Handle, whichever threads ask: Ruby changes threads at no point of the last line. After a deep
    # freeze it may have more, but frozen ones, which never leave.
    def handle_of(id, type)
      handle = Handle.new(id, type, self)
      return @handles[id] || handle.freeze if @handles.frozen?

      @handles[id] ||= handle
    end
  end
  private_constant :Batch
end
