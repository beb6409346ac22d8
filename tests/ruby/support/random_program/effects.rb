# frozen_string_literal: true

class RandomProgram
  # The Writer's actions that write, read, free or export arrays, and those that open blocks.
  module Effects
    WEIGHTS = { store: 8, store_element: 2, update: 6, overlap: 4, store_by_mask: 2, scatter: 2, overwrite: 2,
                reshape: 1, look: 5, start: 2, free: 1, revive: 1, forget: 2, export: 1, use_pointer: 3, collect: 1,
                repeat: 7, scope: 2, stream: 3, switch: 1, stress: 1 }.freeze

    private

    def store
      with_array do |name, array|
        next perform("#{name}.store(#{source_for(array.shape)})") if chance?(4)

        target = view(name, array)
        perform("#{target}.store(#{source_for(shape_of(target))})")
      end
    end

    def source_for(shape)
      source = operand(shape)
      arrays.include?(source) && @machine[source].respond_to?(:square) && chance?(2) ? chain(source, shape) : source
    end

    def shape_of(view)
      @machine.run("#{view}.shape")
    rescue *Writer::ERRORS
      []
    end

    def element(array) = list(array.shape.map { @loop ? "i % #{[_1, 1].max}" : @random.rand([_1, 1].max) })

    def store_element
      with_array { |name, array| perform("#{name}[#{element(array)}] = #{number}") unless array.ndim.zero? }
    end

    def update
      with_array(:square) do |name, array|
        target = chance?(2) ? name.to_s : view(name, array)
        next perform("#{target}.inplace.#{pick(%w[square -@ floor])}") if chance?(8)

        perform(chain("#{target}.inplace", shape_of(target)))
      end
    end

    # A write whose source overlaps it.
    def overlap
      with_array(:square) do |name, array|
        next if array.shape.fetch(-1, 0) < 3

        calls = ["X[false, 1..] = X[false, 0..-2]", "X[false, 0..-2] = X[false, 1..].reverse", "X.store(X.reverse)",
                 "X[false, 1..-2] = X[false, 0..-3] + X[false, 2..]", "X.inplace - X[false, 0..0]",
                 "X.inplace * X.reverse(-1)"]
        calls += ["X.inplace + X.transpose", "X.store(X.transpose)"] if array.shape == array.shape.reverse
        perform(pick(calls).gsub("X", name.to_s))
      end
    end

    def store_by_mask = with_array { |name, array| perform("#{name}[#{mask(name, array)}] = #{number}") }

    def scatter
      with_array(@portable ? :bincount : :scatter_add) do |name, array|
        next if array.empty?

        places = positions(array.size)
        perform("#{name}.scatter_add(#{places}, #{chance?(2) ? "#{places} * #{pick(Choices::NUMBERS)}" : 3})")
      end
    end

    def overwrite
      with_array(:seq) do |name, array|
        calls = ["fill(#{number})", "seq(3, 2)", "rand(1, 9)", "triu!", "eye"]
        calls << "inplace.sort" if array.respond_to?(:sort)
        calls << "inplace.cumsum" unless @portable
        perform("#{chance?(2) ? name : view(name, array)}.#{pick(calls)}")
      end
    end

    # Only the library knows whether a view is contiguous, so a Model cannot tell if a later turn's is.
    def with_contiguous_array
      with_array { |name, array| yield name, array if !@loop && array.contiguous? && !array.empty? && !array.frozen? }
    end

    def reshape = with_contiguous_array { |name, array| perform("#{name}.reshape!(#{array.shape.rotate})") }
    def export = with_contiguous_array { |name, _| perform("export(#{name})") && use_pointer }

    def use_pointer
      return unless @machine.exporting?

      perform(chance?(3) ? "peek(#{@random.rand(9999)})" : "poke(#{@random.rand(9999)}, #{pick(%w[0 1 5 i])})")
    end

    def look
      with_array do |name, array|
        read(pick([name, "#{name}[#{element(array)}]", view(name, array), "#{name} == #{partner(array.shape)}"]))
      end
    end

    def start = perform(chance?(4) ? "Curium.evaluate(#{list(arrays)})" : "#{pick(arrays)}.evaluate")
    def forget = arrays.size > 3 && drop(pick(arrays))
    def drop(name) = @loop || perform("#{name} = nil")
    def collect = chance?(3) && perform(chance?(60) ? "compact" : "collect")

    def free
      return if @loop

      name = pick(arrays)
      perform("free(#{name})")
      drop(name) unless chance?(6)
    end

    def revive
      with_array do |name, array|
        perform("free(#{name})")
        perform("#{name}.store(#{source_for(array.shape)})")
      end
    end

    def repeat = @loop || @enclosing.include?(:stress) || enclose(:repeat, pick([2, 3, 3, 4, 5, 12]), most: 5)
    def stream = enclose(:stream, @random.rand(2)) { perform(pick(["nil", pick(arrays).to_s])) }
    def switch = enclose(pick(%i[thread fiber]))
    def stress = chance?(20) && !@loop && enclose(:stress, most: 2)

    def scope
      before = VARIABLES.to_h { [_1, @machine[_1]] }
      doomed = []
      enclose(chance?(6) ? :broken_scope : :scope) do
        spared, doomed = arrays.reject { @machine[_1].equal?(before[_1]) }.partition { !chance?(3) }
        perform("#{doomed.pop}.keep") if doomed.any? && chance?(3)
        perform(pick(["[#{list(spared)}]", "{ #{list(spared.map { "#{_1.inspect} => #{_1}" })} }"]))
      end
      doomed.each { drop(_1) unless chance?(6) }
    end
  end
end
