# frozen_string_literal: true

require "curium"
require "zlib"
require_relative "../random_program"

class RandomProgram
  # Runs one program, and logs what it reads and the errors that it meets.
  class Machine
    include Curium

    LISTED = 64 # an array of more elements is logged as a checksum
    PARTS = { SComplex => SFloat, DComplex => DFloat }.freeze
    STREAMS = Hash.new { |streams, key| streams[key] = Stream.new(key.first) }

    # The turn of the loop.
    attr_reader :i

    attr_reader :log

    # A Float, which is an argument if the program is a compiled step.
    attr_reader :rate

    # @param collect [Boolean] whether to obey the statements that drive the garbage collector
    def initialize(collect: false)
      @collect = collect
      @variables = variables
      @exported = []
      @log = []
      @i = 1
      @rate = 0.5
    end

    def run(source) = @variables.eval(source)
    def [](name) = @variables.local_variable_get(name)

    def []=(name, value)
      @variables.local_variable_set(name, value)
    end

    def try
      yield
    rescue StandardError => e
      @log << e.class.name
      nil
    end

    def see(value)
      case value
      when Array then value.each { see(_1) }
      when NArray then @log << "#{value.class} #{value.shape} #{value.size > LISTED ? checksum(value) : value.to_a}"
      else @log << value.inspect
      end
      nil
    end

    def repeat(turns)
      turns.times do |turn|
        @i = turn
        yield
      end
    end

    def scope(&) = forgetting_exports { curium.scope(&) }
    def free(array) = forgetting_exports { array.free }

    def broken_scope
      scope do
        yield
        break
      end
    end

    # The block's value may hold an array that was freed.
    def stream(number, &) = try { STREAMS[[Curium.device, number]].use(&) }

    def thread(&) = Curium.device.then { |device| Thread.new { Curium.with_device(device, &) }.value }
    def fiber(&) = Curium.device.then { |device| Fiber.new { Curium.with_device(device, &) }.resume }

    def collect = @collect && GC.start(full_mark: false)
    def compact = @collect && GC.compact

    def stress
      outer = GC.stress
      GC.stress = 1 if @collect # minor collections
      yield
    ensure
      GC.stress = outer
    end

    def export(array) = @exported << [array, array.data_pointer]
    def exporting? = !@exported.empty?

    # Writes an element of the last exported array, as foreign code would.
    def poke(position, number)
      array, pointer = @exported.last
      return unless array

      bytes = Curium.with_device("cpu") { array.class[number].to_binary }
      address = pointer + (position % array.size * bytes.size)
      array.device.cpu? ? address.write_bytes(bytes) : CUDA::Driver.cuMemcpyHtoD(address, bytes, bytes.size)
    end

    # Reads one likewise.
    def peek(position)
      array, pointer = @exported.last
      return unless array

      bytes = Curium.with_device("cpu") { array.class[0].to_binary }
      address = pointer + (position % array.size * bytes.size)
      array.device.cpu? ? bytes = address.read_bytes(bytes.size) : CUDA::Driver.cuMemcpyDtoH(bytes, address, bytes.size)
      see(Curium.with_device("cpu") { array.class.from_binary(bytes, 1)[0] })
    end

    private

    def curium = Curium

    def variables
      a = b = c = d = e = f = g = h = nil
      binding
    end

    # No pointer may outlive its elements.
    def forgetting_exports
      yield
    ensure
      @exported.clear
    end

    # One NaN is as good as another.
    def checksum(array)
      bytes = array.to_binary
      return Zlib.crc32(bytes) unless array.respond_to?(:isnan)

      numbers = Curium.with_device("cpu") { PARTS.fetch(array.class, array.class).from_binary(bytes) }
      Zlib.crc32(Curium.where(numbers.isnan, Float::NAN, numbers).to_binary)
    end
  end
end
