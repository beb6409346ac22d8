# frozen_string_literal: true

require_relative "../support/network_test_case"

class LinearTest < NetworkTestCase
  on_each_device "any leading axes, and weights in either order" do
    weight = spread(5, 4, seed: 2)
    bias = spread(5, seed: 3)
    [spread(4), spread(3, 4), spread(2, 3, 4), spread(3, 4, 2).transpose(2, 0, 1)].each do |x|
      assert_near x.dot(weight.transpose), NN.linear(x, weight)
      assert_near x.dot(weight.transpose) + bias, NN.linear(x, weight.transpose.dup.transpose, bias:)
    end
    assert_derivatives(spread(2, 3, 4), weight, bias) { |x, w, b| [NN.linear(x, w, b), NN.linear(b, w.transpose)] }
  end

  [[1, 1, 1], [1, 64, 96], [1, 7, 1], [5, 1, 3], [33, 17, 9], [64, 128, 40], [3, 2048, 8], [7, 8, 16],
   [300, 259, 261]].each do |rows, inputs, outputs|
    on_each_device "#{rows} rows from #{inputs} to #{outputs} round once" do
      arrays = [spread(rows, inputs), spread(outputs, inputs, seed: 2), spread(outputs, seed: 3)]

      assert_each_type(*arrays) { |x, weight, bias| NN.linear(x, weight, bias) }
      assert_each_type(*arrays.first(2), types: [BFloat]) { |x, weight| NN.linear(x, weight.transpose.dup.transpose) }
    end
  end

  on_each_device "views that start anywhere" do
    assert_each_type(spread(9, 35), spread(17, 35, seed: 2), spread(33, seed: 3)) do |x, weight, bias|
      NN.linear(x[1.., 1..32], weight[1.., 3..], bias[(1..).step(2)]) * 1
    end
  end

  on_each_device "empty axes, and mixed types" do
    assert_equal [0, 2], NN.linear(SFloat.zeros(0, 3), SFloat.ones(2, 3)).shape
    assert_array SFloat, [[1, 2]], NN.linear(SFloat.zeros(1, 0), SFloat.zeros(2, 0), SFloat[1, 2])
    assert_array SFloat, [7], NN.linear(HFloat[1, 2], SFloat[[1, 3]])
    assert_array HFloat, [8], NN.linear(HFloat[1, 2], HFloat[[1, 3]], DFloat[1])
  end

  on_each_device "a reshaped or cast weight is read where it lies" do
    x = SFloat.ones(2, 6).evaluate
    weight = SFloat.ones(24).evaluate

    assert_equal 1, growth { NN.linear(x.dup, weight.reshape(4, 6)).evaluate }[:launches]
  end

  test "bad arguments are named" do
    x = SFloat.ones(2, 3)

    assert_error(NArray::ShapeError, "linear: an input of shape [2,3] does not fit a weight of shape [3,2]") do
      NN.linear(x, x.transpose)
    end
    assert_error(NArray::ShapeError, "linear: the bias has shape [3], not [2]") { NN.linear(x, x, SFloat.ones(3)) }
  end
end
