# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/built_tree"

# The examples of streams, and of host code that users compile.
class OwnCodeExamplesTest < CuriumTest
  include BuiltTree

  on_each_device "thrust.rb runs Thrust on arrays", signatures: false do
    skip "Thrust comes with the CUDA toolkit, which is not here" unless thrust?

    assert_match(/3 scores are above 40.\nBest scores: \{0 ?=> ?99.0, 1 ?=> ?88.0, 2 ?=> ?46.0\}/,
                 run_example("thrust.rb"))
  end

  on_each_device "overlap.rb gets the same results on one stream and on two", signatures: false do
    assert_match(/\A1 stream .* ms\n2 streams .* ms\nThe results agree/, run_example("overlap.rb", "4096"))
  end

  on_gpu "own_kernel launches its kernel on a curium::Array" do
    assert_equal "4.5 15 42 87 150 184.5 \nsum 483\n", run!(File.join(BUILD, "own_kernel"))
  end

  private

  def run_example(name, *arguments) = output_of("ARGV.replace(#{arguments}); load #{"#{ROOT}/examples/#{name}".dump}")
end
