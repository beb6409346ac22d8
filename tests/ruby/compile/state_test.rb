# frozen_string_literal: true

require_relative "../support/compile_test_case"

class CompiledStateTest < CompileTestCase
  # State that a block reaches only through methods.
  class Model
    attr_accessor :weights, :rate, :calls

    def initialize
      @weights = Curium::DFloat[1]
      @rate = 0.5
      @steps = @calls = 0
    end

    def scaled(input) = input * @weights * @rate

    def scheduled(input) = input * (@calls < 90 ? 1.0 : SETTINGS[:scale] * 0.5)

    def accumulate(input) = ((@steps += 1) % 10).zero? ? input : input * 0

    def rebind(input) = @weights -= input
  end

  # State in a module.
  module Defaults
    singleton_class.attr_accessor :gain
    self.gain = 1

    # rubocop:disable Style/ClassVars -- users have them
    @@scale = 1
    def self.scale = @@scale

    def self.scale=(value)
      @@scale = value
    end
    # rubocop:enable Style/ClassVars
  end

  SETTINGS = { scale: 1.0 } # rubocop:disable Style/MutableConstant -- a test changes it

  def warmed(&) = Curium.compile(&).tap { |function| 4.times { function.call(DFloat[1]) } }

  on_each_device "a variable that changes between calls is seen at once" do
    rate = 1
    weights = DFloat[1]
    @offset = 0
    function = warmed { |x| [1].sum { x * weights * rate } + @offset }
    changes = [-> { rate = 2 }, -> { weights = DFloat[3] }, -> { @offset = 0.5 }, -> { weights.reshape!(1, 1) }]
    results = changes.map do |change|
      change.call
      function.call(DFloat[1]).to_a
    end

    assert_equal [[2], [6], [6.5], [[6.5]]], results
  end

  on_cpu "so is a change in what the variables, the constants and the arguments lead to" do
    model = Model.new
    layers = [{ gain: DFloat[1] }]
    shift = 0
    helper = ->(x) { x + shift }
    function = Curium.compile do |x, own|
      helper.call(own.scaled(model.scaled(x))) * layers.last[:gain] * SETTINGS[:scale]
    end
    own = Model.new
    changes = [-> { model.rate = 1 }, -> { own.weights = DFloat[4] }, -> { shift = 1 },
               -> { layers.last[:gain] = DFloat[2] }, -> { SETTINGS[:scale] = 0.5 }]
    results = changes.map do |change|
      4.times { function.call(DFloat[1], own) }
      change.call
      function.call(DFloat[1], own)[0]
    end

    assert_equal [0.5, 2, 3, 6, 3], results
  ensure
    SETTINGS[:scale] = 1.0
  end

  on_cpu "an outer variable that a parameter shadows, or a counter beside the weights, does not cause traces" do
    model = Model.new
    runs = []
    x = nil
    function = Curium.compile { (runs << :run) && model.scaled(_1) }
    40.times do |call|
      model.calls += 1
      function.call(x = DFloat[call])
    end

    assert_operator runs.size, :<=, 7
  end

  on_each_device "assigning an array to a captured variable raises, and loses nothing", signatures: false do
    weights = original = DFloat[1]
    assert_refused(/assigns to `weights`.*store/, DFloat[2]) { |x| weights -= x }
    assert_refused(/assigns to `@last`/, DFloat[2]) { |x| @last = x.sum }

    assert_same original, weights
    assert_nil @last
  end

  on_cpu "so does leaving one in an object or a container", signatures: false do
    model = Model.new
    losses = [1.0]
    message = /state_test.rb:#{Model.instance_method(:rebind).source_location.last}: .*`@weights`.*`store`/

    assert_error(RecordingError, message) { Curium.compile { model.rebind(_1) }.call(DFloat[2]) }
    assert_refused(/number was made.*return it/, DFloat[2]) { |x| (losses << x.sum) && nil }

    assert_equal [[1.0], [1.0]], [model.weights.to_a, losses]
  end

  on_cpu "a counter in the block raises at the second call, and a memo does not", signatures: false do
    count = 0
    line = __LINE__ + 1
    function = Curium.compile { |x| (count += 1) && (x * 2) }
    function.call(DFloat[1])

    assert_error(RecordingError, /state_test.rb:#{line}: the block assigns to `count`/) { function.call(DFloat[1]) }
    assert_equal 1, count
    scale = nil

    assert_array DFloat, [3], warmed { |x| x * (scale ||= 3) }.call(DFloat[1])
  end

  on_each_device "a block that would record something else raises, with the line", signatures: false do
    clock = Enumerator.produce(1.0) { _1 + 1 }
    line = __LINE__ + 1
    blocks = [->(x, _) { x * clock.next }, ->(x, y) { x * (y * clock.next) }, ->(x, _) { x + DFloat[clock.next] }]
    blocks.each do |block|
      function = Curium.compile(&block)
      function.call(DFloat[1], 0.5)

      assert_error(RecordingError, /state_test.rb:#{line}: .*stale/) { function.call(DFloat[1], 0.5) }
    end
  end

  on_cpu "a counter that the code reads is never ignored, nor is what stands beside one that it does not" do
    model = Model.new
    options = { rate: 1.0, loss: 0 }
    runs = []
    functions = [Curium.compile { model.scheduled(_1) }, Curium.compile { (runs << 1) && (_1 * options[:rate]) }]
    results = Array.new(100) do |call|
      options.update(loss: model.calls = call, rate: call < 90 ? 1.0 : 0.5)
      functions.map { _1.call(DFloat[1])[0] }
    end

    assert_equal ([[1, 1]] * 90) + ([[0.5, 0.5]] * 10), results
    assert_operator runs.size, :<, 16
  end

  on_cpu "a counter is read through its attribute, but not through a method that only has its name" do
    object = Class.new do
      attr_accessor :epoch

      def advance = @step = (@step || 0) + 1
      def step(input, runs) = (runs << 1) && input
    end.new
    runs = []
    functions = [Curium.compile { object.step(_1, runs) }, Curium.compile { _1 * (object.epoch / 50) }]
    results = Array.new(60) { (object.epoch = object.advance) && functions.map { _1.call(DFloat[1])[0] }.last }

    assert_equal ([0] * 49) + ([1] * 11), results
    assert_operator runs.size, :<, 10
  end

  on_cpu "a counter that a method or a closure advances raises", signatures: false do
    model = Model.new
    counts = { calls: 0 }
    in_method = /state_test.rb:#{Model.instance_method(:accumulate).source_location.last}: .*`@steps`/
    blocks = { in_method => ->(x) { model.accumulate(x) }, /`calls`/ => ->(x) { (counts[:calls] += 1) && x } }
    blocks.each do |name, block|
      function = Curium.compile(&block).tap { _1.call(DFloat[1]) }

      assert_error(RecordingError, name) { function.call(DFloat[1]) }
    end
  end

  on_cpu "the attributes of modules, and what methods name, are watched" do
    model = Model.new.tap { _1.calls = 100 }
    function = warmed { |x| model.scheduled(x) * Defaults.gain * (Thread.current[:compiled_state_test] || 1) }
    changes = [-> { SETTINGS[:scale] = 2.0 }, -> { Defaults.gain = 3 }, -> { Thread.current[:compiled_state_test] = 2 }]
    results = changes.map { |change| change.call && function.call(DFloat[1])[0] }

    assert_equal [1, 3, 6], results
  ensure
    SETTINGS[:scale] = 1.0
    Defaults.gain = 1
    Thread.current[:compiled_state_test] = nil
  end

  on_cpu "a large structure beside a module does not hide it" do
    crowd = Array.new(400) { Model.new }
    function = warmed { |x| x * Defaults.scale * crowd.size }
    Defaults.scale = 2

    assert_equal [800], function.call(DFloat[1]).to_a
  ensure
    Defaults.scale = 1
  end

  on_cpu "class variables are watched, and so are objects of classes with no name" do
    object = Class.new { def scaled(input) = input * CompiledStateTest::Defaults.scale * (@gain || 1) }.new
    function = warmed { object.scaled(_1) }
    changes = [-> { Defaults.scale = 2 }, -> { object.instance_variable_set(:@gain, 3) }]

    assert_equal([2, 6], changes.map { |change| change.call && function.call(DFloat[1])[0] })
  ensure
    Defaults.scale = 1
  end

  on_cpu "a memo of an array raises, and is undone", signatures: false do
    object = Class.new { def table = @table ||= Curium::DFloat[1, 2] }.new
    function = Curium.compile { _1 * object.table }

    assert_error(RecordingError, /`@table`.*before the first call/) { function.call(DFloat[3]) }
    assert_equal [[1, 2], [3, 6]], [object.table.to_a, function.call(DFloat[3]).to_a]
  end

  on_cpu "the sign of a zero counts" do
    model = Model.new.tap { _1.rate = 0.0 }
    function = warmed { _1 / model.rate }
    model.rate = -0.0

    assert_array DFloat, [-INFINITY], function.call(DFloat[1])
  end

  on_cpu "freezing a captured array stops its writes" do
    total = DFloat[0]
    function = warmed { total.store(total + _1) }
    total.freeze

    assert_raises(FrozenError) { function.call(DFloat[1]) }
  end

  on_cpu "a refusal that the block rescues still counts", signatures: false do
    block = proc do |x|
      x.sum.positive? ? x : -x
    rescue RecordingError
      x * 0
    end

    assert_error(RecordingError, /positive\?/) { Curium.compile(&block).call(DFloat[1]) }
  end

  on_each_device "captured arrays go with their function, and older recordings when memory is asked for" do
    Curium.release_memory
    function = Curium.compile { |x| x.dot(x.transpose).cumsum.sum }
    grown = growth do
      (300..319).each do |length|
        captured = DFloat.new(length, length).seq
        Curium.compile { captured.sum }.call + function.call(DFloat.ones(length, 2))
      end
      Curium.release_memory
    end

    assert_operator grown[:live_bytes], :<, 6 * DFloat.new(320, 320).byte_size
  end

  on_cpu "a method or a symbol can be compiled" do
    model = Model.new
    function = warmed(&model.method(:scaled))
    model.rate = 2

    assert_equal [[2], [1]], [function.call(DFloat[1]).to_a, warmed(&:abs).call(DFloat[-1]).to_a]
  end
end
