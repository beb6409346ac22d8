# frozen_string_literal: true

module Barracuda
  # An Array that keeps its elements converted for kernels, until they change.
  class Buffer < Array
    # @param elements [Array] an Array to copy; or a size, for an output of nils; or the numbers themselves
    def initialize(*elements)
      elements.one? && !elements.first.is_a?(Float) ? super(elements.first) : super(elements)
      type = elements.first.instance_variable_get(:@data_type)
      to_type(type) if type
      @outvar = first.nil? && !empty?
      @converted = @snapshot = nil
    end

    # Has a kernel's writes read back into it.
    # @return [self]
    def outvar = tap { @outvar = true }

    def outvar? = @outvar

    # Whether the next call must convert the elements. The snapshot shares their memory until one of them
    # changes, and Ruby then compares the two at no cost.
    def dirty? = !@snapshot.eql?(self)

    # Changes are noticed without it.
    def mark_dirty
      @snapshot = nil
      true
    end

    # The first release's name for the elements.
    # @return [self]
    def data = self

    def data=(elements)
      replace(elements)
    end

    # Converts the elements now.
    # @return [self]
    def write = tap { converted(data_type) }
    alias size_changed write

    # Goes back to the elements that were last converted.
    # @return [self]
    def read = @converted ? adopt(@converted) : self

    private

    # A copy, since only an outvar keeps what a kernel writes.
    def lend(wanted) = converted(adapts_to?(wanted) ? wanted : data_type).dup

    # Numbers that were given no type take the parameter's, unless that would drop their fractions.
    def adapts_to?(type)
      return false if type.nil? || defined?(@data_type)

      empty? || data_type != :float || %i[half float double].include?(type)
    end

    def returned(array) = (adopt(array) if outvar?)

    def adopt(array)
      replace(array.to_a)
      remember(array)
      self
    end

    def converted(type)
      array_class = ARRAY_CLASSES.fetch(type)
      return @converted if @converted.instance_of?(array_class) && !dirty?

      array = Curium.with_device("cpu") { array_class.cast(all? ? self : map { _1 || 0 }) }
      raise TypeError, "a buffer holds numbers, not rows: #{inspect[0, 80]}" unless array.ndim == 1

      remember(array)
    end

    def remember(array)
      @snapshot = Array.new(self)
      @converted = array.keep
    end
  end
end
