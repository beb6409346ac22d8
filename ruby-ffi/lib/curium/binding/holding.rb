# frozen_string_literal: true

module Curium
  # How an array holds its curium_array: by the id, and by a Handle or a Batch that keeps it from being released.
  # Ruby keeps those three variables inside the object, so the others are set only where they are needed.
  module Holding
    # All that the gem sets in an array.
    OWN_VARIABLES = %i[@handle_id @handle_batch @handle @viewed @inplace @replaced @byte_swapped].freeze
    LARGE_FLAGS = ABI::DEFERRED_LARGE | ABI::VIEWS_LARGE
    private_constant :OWN_VARIABLES, :LARGE_FLAGS

    class << self
      # How often any array has been frozen, marked by +inplace!+, or given another handle, as by +reshape!+.
      attr_accessor :replacements
    end
    self.replacements = 0

    # Makes the array and its views read-only.
    def freeze
      leave_handle_batch # a frozen array could not let go of its batch later
      Holding.replacements += 1
      super
    end

    private

    attr_reader :handle_id

    def users_variables = (instance_variables - OWN_VARIABLES).to_h { [_1, instance_variable_get(_1)] }

    def restore_variables(values) = values.except(*OWN_VARIABLES).each { instance_variable_set(*_1) }

    def id_unless_inplace = (@handle_id unless @inplace)

    def element_type = @handle ? @handle.type : ElementType.of(self.class)

    # The handle that the array was made with. After +reshape!+ it is that one which may own the elements.
    def first_handle = @replaced || own_handle

    def attach_handle(handle, base)
      @handle_id = handle.id
      @handle_batch = nil
      @handle = handle
      @viewed = base if base || @viewed
      @inplace &&= false
      self
    end

    def replace_handle(handle)
      leave_handle_batch
      Holding.replacements += 1
      @replaced = first_handle
      @handle_id = handle.id
      @handle = handle
      self
    end

    def attach_batched_id(id, batch)
      @handle_id = id
      @handle_batch = batch
      @handle = nil
      self
    end

    # Takes a new handle, by itself or in a batch as its weight allows.
    def take_handle(id, weight, base)
      batch = if weight & LARGE_FLAGS == 0 then BATCHES.adopt(id)
              elsif base && weight.nobits?(ABI::DEFERRED_LARGE) then Handle.of(base).adopt_view(id)
              end
      @handle_id = id
      @handle_batch = batch
      @handle = (Handle.new(id, ElementType::ALL[weight % ABI::DEFERRED_LARGE]) unless batch)
      @viewed = base if base
      self
    end

    def leave_handle_batch = own_handle&.leave_batch

    # A collection in another thread may call it while this one freezes the array, or gives a copy its own handle.
    def own_handle
      id = @handle_id
      return @handle unless (batch = @handle_batch)

      handle = batch.handle_of(id, element_type)
      return handle if frozen?

      @handle ||= handle
      @handle_batch &&= nil
      @handle
    end
  end
  private_constant :Holding
end
