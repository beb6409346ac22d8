# frozen_string_literal: true

require_relative "machine"
require_relative "../exact_arithmetic"

class RandomProgram
  # An array whose elements, views, writes and lifetime are kept in plain Ruby. The library sees each call alone, on
  # fresh contiguous copies, so nothing is pending, shared or overlapping there. What it gives for an operator is held
  # to exact arithmetic.
  class Model
    Storage = Struct.new(:cells, :freed, :kept)

    VIEWS = %i[[] slice at view transpose swapaxes reverse flipud fliplr rot90 flatten expand_dims squeeze diagonal
               broadcast_to].freeze
    WRITES = %i[store fill seq rand eye triu! tril! set_real set_imag copy_from].freeze

    # A class or module of the library, as a modelled program sees it.
    Proxy = Struct.new(:subject) do
      def method_missing(name, *arguments, **options) = Model.call(subject, name, arguments, options)
      def respond_to_missing?(name, _private) = subject.respond_to?(name)
      def [](*elements) = Model.call(subject, :[], elements, {})
      def new(*shape) = zeros(*shape)
    end

    class << self
      def before_writes(operand) = operand.is_a?(Curium::NArray) && operand.inplace? ? operand.dup : operand

      # Makes a call on copies of the models in it.
      def call(receiver, name, arguments, options)
        copies = {}.compare_by_identity
        subject, *rest = real([receiver, *arguments], copies)
        operands = [subject, *rest].map { before_writes(_1) } if exact?(name, subject, rest)
        result = subject.public_send(name, *rest, **options)
        check_exact(name, operands, result) if operands && !result.empty?
        copies.each do |copy, model|
          model.write(copy) if copy.equal?(result) && (model.inplace? || WRITES.include?(name))
        end
        modelled(result, copies)
      end

      # In place, a result that a list has widened is converted back.
      def check_exact(name, operands, result)
        wide = operands.last.is_a?(Array) ? operands.reduce(name) : result
        return ExactArithmetic.check(name, *operands, result) if wide.instance_of?(result.class)

        ExactArithmetic.check(name, *operands, wide)
        return if wide.cast_to(result.class).to_binary == result.to_binary

        raise ExactArithmetic::Mismatch, "#{name} in place gave #{result.to_a}, not #{wide.to_a} converted"
      end

      # The oracle knows real numbers, and of Bit only comparisons.
      def exact?(name, subject, rest)
        ExactArithmetic::OPERATORS.include?(name) && rest.one? &&
          (ExactArithmetic::COMPARISONS.key?(name) || !subject.is_a?(Curium::Bit)) &&
          [subject, rest].flatten.all? { (_1 in Integer | Float | Curium::NArray) && !_1.respond_to?(:set_imag) }
      end

      def real(value, copies = {}.compare_by_identity)
        case value
        when Model then value.to_narray.tap { copies[_1] = value }
        when Proxy then value.subject
        when Array then value.map { real(_1, copies) }
        else value
        end
      end

      def modelled(value, copies)
        case value
        when Curium::NArray then copies[value] || of(value)
        when Array then value.map { modelled(_1, copies) }
        else value
        end
      end

      def of(array)
        storage = Storage.new(elements_of(array))
        Thread.current[:model_scope]&.push(storage)
        new(array.class, array.shape, storage, Array(0...array.size))
      end

      def elements_of(array) = array.empty? ? [] : array.to_a.flatten
    end

    attr_reader :type, :shape, :storage, :positions

    def initialize(type, shape, storage, positions, base: nil, read_only: false, gathered: false)
      @type = type
      @shape = shape
      @storage = storage
      @positions = positions
      @base = base
      @read_only = read_only
      @gathered = gathered
      @inplace = false
    end

    def size = positions.size
    def inplace? = @inplace
    def inplace = view.inplace!
    def inplace! = tap { @inplace = true }
    def keep = tap { storage.kept = true }
    def reshape!(*lengths) = tap { @shape = to_narray.reshape!(*lengths).shape }

    def free
      raise FrozenError if @read_only

      storage.freed = true unless @base || positions.empty?
      self
    end

    # A view's positions are what the same call takes from an array of this one's positions.
    VIEWS.each do |name|
      define_method(name) do |*arguments, **options|
        taken = fresh(Curium::Int32, positions).public_send(name, *Model.real(arguments), **options)
        next storage.freed ? raise(Curium::UnallocatedError) : storage.cells[taken] if taken.is_a?(Integer)

        read_only = @read_only || taken.frozen?
        gathered = @gathered || name == :at || arguments.any? { _1 in Model | Array }
        Model.new(type, taken.shape, storage, Model.elements_of(taken), base: self, read_only:, gathered:)
      end
    end

    def []=(*indices, source)
      fresh(Curium::Int32, positions)[*indices] if indices.all?(Integer) && !@read_only # for its error
      raise FrozenError if indices.all?(Integer) && @read_only

      view_at(indices).store(source)
    end

    def scatter_add(*indices, values)
      raise FrozenError if @read_only

      target = view_at(indices)
      addends = Model.real(values)
      has_fractions = addends.is_a?(Float) || addends.respond_to?(:isnan) || type.method_defined?(:isnan)
      terms = Model.elements_of((has_fractions ? type.upcast(Curium::DFloat) : type).zeros(target.shape).store(addends))
      sums = target.positions.zip(terms).group_by(&:first).transform_values { _1.sum(&:last) }
      sums.each { |at, sum| cells[at] = ElementModel.convert(type, cells[at] + sum) }
      self
    end

    # Where an element is there twice, the last write wins. One through an index array revives no freed array.
    def write(array)
      storage.freed = false if storage.freed && !@gathered && positions.sort == Array(0...storage.cells.size)
      positions.zip(Model.elements_of(array)) { |at, element| cells[at] = element }
    end

    def cells = storage.freed ? raise(Curium::UnallocatedError) : storage.cells

    def to_narray
      array = fresh(type, positions.map { storage.cells[_1] })
      array = array.empty? ? empty_view_of_freed : array.free if storage.freed
      array.inplace! if @inplace
      @read_only ? array.freeze : array
    end

    # A number on the left stays one, for the oracle.
    def coerce(number) = [Proxy.new(number), self]

    def dup = Model.call(self, :dup, [], {})
    def ==(other) = Model.call(self, :==, [other], {})
    def method_missing(name, *arguments, **options) = Model.call(self, name, arguments, options)
    def respond_to_missing?(name, _private) = type.method_defined?(name)

    private

    def empty_view_of_freed
      base = type.zeros(shape.map { [_1, 1].max })
      base[*shape.map { _1.zero? ? Curium::Bit[0] : true }].tap { base.free }
    end

    def quo(divisor) = self / divisor
    def fresh(type, elements) = elements.empty? ? type.zeros(shape) : type.cast(elements).reshape!(shape)
    def view_at(indices) = indices.all?(Integer) ? slice(*indices) : self[*indices]
  end

  # Runs a program on Models.
  class ModelMachine < Machine
    # What stands for the module Curium.
    class Library < Model::Proxy
      def scope
        outer = Thread.current[:model_scope]
        made = Thread.current[:model_scope] = []
        finished = false
        yield.tap do |value|
          finished = true
          spared = storages_in(value)
          made.reject! { |storage| spared.any? { _1.equal?(storage) } && (outer || []).push(storage) }
        end
      rescue StandardError
        finished = true
        raise
      ensure
        Thread.current[:model_scope] = outer
        made.each { _1.freed = true unless _1.kept || _1.cells.empty? } if finished
      end

      private

      def storages_in(value) = [value].flatten.flat_map { _1.is_a?(Hash) ? _1.values : [_1] }.grep(Model).map(&:storage)
    end

    [:NArray, :NMath, *::Curium::NArray.subclasses.filter_map { _1.name&.delete_prefix("Curium::") }].each do |name|
      const_set(name, Model::Proxy.new(::Curium.const_get(name)))
    end
    Curium = Library.new(::Curium)

    def see(value) = super(Model.real(value))

    def export(model)
      raise ArgumentError if model.to_narray.frozen?

      @exported << model.tap(&:cells)
    end

    def poke(position, number)
      model = @exported.last or return
      model.cells[model.positions[position % model.size]] = model.type[number][0]
    end

    def peek(position) = @exported.last&.then { see(_1.cells[_1.positions[position % _1.size]]) }

    private

    def curium = Curium

    # Constants are looked up from here.
    def variables
      a = b = c = d = e = f = g = h = nil
      binding
    end
  end
end
