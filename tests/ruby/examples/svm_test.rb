# frozen_string_literal: true

require "stringio"
require_relative "../test_helper"
require_relative "../../../examples/support/progress_line"
require_relative "../../../examples/support/svm/classifier"

class SVMTest < CuriumTest
  EXAMPLE = File.expand_path("../../../examples/svm.rb", __dir__)

  def random = @random ||= Curium::Random::Generator.new(seed: 1)

  on_each_device "two points get the weights that can be worked out by hand" do
    { 100 => 1 / (1 - Math.exp(-0.5)), 0.25 => 0.25 }.each do |cost, weight|
      machine = SVM::Machine.new(DFloat[[0], [1]], Bit[1, 0], SVM::RBF.new(0.5), cost).train(1e-9)

      assert_close [weight, -weight], machine.weights.to_a, 1e-12
    end
  end

  # Weak duality: no feasible weights have a gap below 0, and only the optimum has 0.
  on_each_device "training over many working sets closes the duality gap", signatures: false do
    count = (SVM::SMO.for_device::MAX_POINTS * 3) + 1
    points = random.normal(count, 3)
    points[-9.., true] = points[0, true] # some coincide, in both classes
    signs = Curium.where(points.prod(axis: 1) + random.normal(count, stddev: 0.1) > 0, 1.0, -1.0)
    machine = SVM::Machine.new(points, signs > 0, SVM::RBF.new(0.7), 3.0).train(1e-5)
    weights = machine.weights
    square = weights.dot(NMath.exp(((points[true, :new, true] - points)**2).sum(axis: 2) * -0.7).dot(weights))
    primal = (square / 2) + (3 * (1 - (signs * machine.decide(points))).clip(0, nil).sum)

    assert_equal [0, 3], (weights * signs).minmax
    assert_in_delta 0, weights.sum, 1e-10
    assert_in_delta 1, (weights.abs.sum - (square / 2)) / primal, 1e-5
  end

  on_gpu "the kernel takes the steps that Ruby does" do
    points = random.normal(70, 4)
    signs = DFloat.cast(random.integers(70, high: 2))
    problem = SVM::SMO::Problem.new(SVM::RBF.new(0.3).between(points, points), DFloat.zeros(70), (signs * 2) - 1,
                                    signs * 5, 5.0)

    assert_close(*[SVM::SMO::InRuby, SVM::SMO::InOneBlock].map { _1.solve(problem, 0.2).to_a }, 1e-9, floor: 1)
  end

  on_each_device "rings far from the origin are told apart by vote", signatures: false do
    (points, labels), (others, expected) = Array.new(2) { rings(150) }
    model = SVM::Classifier.new(points + 1e9, labels, cost: 10.0, gamma: 0.5)

    assert_equal expected, model.predict(others + 1e9).to_a
    assert_includes 3..100, model.support_count
  end

  on_each_device "svm.rb shows its progress, and prints the accuracy", signatures: false do
    training, test = Array.new(2) { rings(120) }.map do |points, labels|
      points.to_a.zip(labels).map { |(x, y), label| "#{label} 1:#{x} 2:#{y}\n" }.join
    end
    output, errors, status = svm(%w[-c 10], training, test.sub(/\A\S+/, "99"))

    assert_predicate status, :success?, errors
    assert_match(/\Apair 1 of 3, round 0, gap 2\n(.*\n)*pair 3 of 3, round \d+, gap [\d.e-]+\n\z/, errors)
    assert_includes output, "device: #{Curium.device}\nrows: 120\nfeatures: 2\nclasses: 3\n"
    assert_includes output, "test accuracy: 99.17% (119 of 120)\n"
  end

  on_cpu "svm.rb says what is wrong with its input", signatures: false do
    [[%w[-g 0], "1 1:1\n", /-g must be a number above 0/], [%w[-c x], "1 1:1\n", /invalid argument: -c x/],
     [[], "1 1:1\n1 1:2\n", /needs two classes/], [[], "1 1:1e200\n2\n", /too large/],
     [[], "1 1:1\n2 x\n", /line 2/], [%w[no such], "", /usage/]].each do |options, text, why|
      _, errors, status = svm(options, text)

      assert_equal 1, status.exitstatus
      assert_match why, errors
    end
  end

  test "a terminal's progress line is rewritten, and ends on its last text" do
    terminal = StringIO.new
    def terminal.tty? = true
    ProgressLine.open(terminal) { |line| %w[first last].each { line.show(_1) } }

    assert_equal "\rfirst\e[K\rlast\e[K\n", terminal.string
  end

  private

  def rings(count)
    ring = random.integers(count, high: 3)
    angles = random.uniform(count, 1, high: 2 * Math::PI) + DFloat[0, Math::PI / 2]
    [NMath.cos(angles) * (random.uniform(count, high: 0.2) + (ring * 1.5))[true, :new], ((ring * 4) - 1).to_a]
  end

  def svm(options, *texts)
    Dir.mktmpdir do |folder|
      paths = texts.map.with_index { |text, number| File.join(folder, number.to_s).tap { File.write(_1, text) } }
      Open3.capture3({ "CURIUM_DEVICE" => Curium.device.to_s }, RUBY, EXAMPLE, *options, *paths)
    end
  end
end
