# frozen_string_literal: true

require_relative "../support/kernel_test_case"

class KernelRefusalsTest < KernelTestCase
  REFUSED = {
    "puts x" => "a call of `puts`", "x.to_s" => "a call of Float#to_s", '"#{x}"' => "a String", # rubocop:disable Lint/InterpolationCheck
    "{ x => 1 }" => "a Hash", "$level" => "a global variable", "@sum = x" => "assigning to an instance variable",
    "offset += 1" => "an assignment to `offset`", "x * 1r" => "a Rational", "Time.now" => "a call of .*now",
    "[x] << 1" => "an Array that grows", "v = []; a.times { v += [x] }; 1" => "an Array that grows in a loop",
    "Array.new(a)" => "an Array whose size", "TABLE[0] = 1" => "a write to a captured Array",
    "power_of(x, a)" => "recursion", "return x" => "`return` in its block", "break" => "`break` outside a loop",
    "first, *rest = x, y" => "a splat", "case x; in Float then 1; end" => "pattern matching",
    "a + 2**70" => "an Integer of more than 64 bits", "nothing(x)" => "a call of `nothing`, which is not defined",
    "Missing" => "the undefined constant Missing", ":up" => "a result that is no number",
    "x > 0 ? [x] : [x, y]" => "results of different", "[x, y].sort { _2 <=> _1 }" => "`sort` with a block",
    "OPTIONS[a]" => 'a call of Hash#\[\]', "x.round(a)" => "rounding", "Array.new(5000, 0)" => "an Array of 5000",
    "[[x, 1], [y, 2]].min" => "an order of", "[x, y].each_with_index.map { _1 }" => "a block of one parameter",
    "old = [0]; a.times { new = [0]; new[0] = old[0] + 1; old = new }; old" => "an Array or a block that an earlier"
  }.freeze

  test "what is outside the subset raises, and names the file, the line and the construct" do
    REFUSED.each do |source, construct|
      kernel = Curium.kernel(&BlockCase::Surroundings.new.block_for("proc do |a, x, y|\n#{source}\nend"))

      assert_error(CompileError, /\A(block.rb:[12]|\S*block_case.rb:\d+): a kernel cannot have #{construct}/) do
        kernel.call(Int64[1], 2.0, 3.0)
      end
    end
  end

  test "so do rescue, a write in a function of elements, and an atomic on a narrow type" do
    bytes = UInt8[1]
    rescuing = Curium.kernel do |x|
      1 / x
    rescue ZeroDivisionError
      0
    end

    assert_error(CompileError, /`rescue`/) { rescuing.call(1) }
    assert_error(CompileError, /a write to an array; use Curium.parallel/) { Curium.kernel { bytes[0] = _1 }.call(1) }
    assert_error(CompileError, /`atomic_add` on UInt8/) { Curium.parallel(1) { bytes.atomic_add(0, 1) } }
    assert_error(CompileError, /a call of Curium::NArray#sum/) { Curium.kernel { _1 + bytes.sum }.call(1) }
    assert_error(CompileError, /index must be an Integer, not a Range/) { Curium.kernel { bytes[0.._1] }.call(1) }
    assert_error(CompileError, /written in Ruby/) { Curium.kernel(&:abs) }
    assert_error(CompileError, /may have 16 results, not 17/) { Curium.kernel { [_1] * 17 }.call(1) }
  end

  on_cpu "a method of Ruby's that the program has replaced is refused", signatures: false do
    program = "class Float; prepend(Module.new { def abs = 7.0 }); end
               print((Curium.kernel { _1.abs }.call(1.0) rescue $!.message), DFloat.zeros(20_000).map { _1.abs }.max)"

    assert_match(/cannot have Float#abs, which -e defines7.0\z/, output_of(program))
  end

  test "map heeds a method of Ruby's that is redefined after the block has run" do
    program = <<~RUBY
      $VERBOSE = nil
      largest = -> { DFloat.ones(20_000).map { _1.abs + Math.sqrt(_1) + Integer.sqrt(4) }.max }
      changes = [-> {}, -> { def Integer.sqrt(_) = 10 }, -> { def Math.sqrt(_) = 100 },
                 -> { Float.prepend(Module.new { def abs = 1000 }) }]
      print(changes.map { _1.call.then { largest.call } })
    RUBY

    assert_equal "[4.0, 12.0, 111.0, 1110.0]", output_of(program)
  end
end
