# frozen_string_literal: true

require_relative "../test_helper"

class InspectionTest < CuriumTest
  on_each_device "inspect shows the type, the shape and the elements in Numo's form" do
    assert_equal "Curium::Int32#shape=[2,2]\n[[1, 2], \n [3, 4]]", Int32[[1, 2], [3, 4]].inspect
    assert_equal "Curium::DFloat(view)#shape=[3]\n[0.5, nan, -inf]", DFloat[0.5, NAN, -INFINITY].view.inspect
    assert_equal "Curium::DComplex#shape=[1]\n[1-2i]", DComplex[1 - 2i].inspect
  end

  on_each_device "inspect says that an array has no elements" do
    assert_equal "Curium::SFloat#shape=[2](empty)", SFloat.new(2).inspect
    assert_equal "Curium::SFloat#shape=[2](empty)", SFloat[1, 2].free.inspect
  end

  on_each_device "inspect cuts a large array short" do
    lines = Int32.new(1000, 1000).seq.inspect.lines(chomp: true)

    assert_equal [22, " ..."], [lines.size, lines.last]
    assert_match(/\A\[\[0, 1, 2, .*, \.\.\.\], \z/, lines[1])
    assert_operator lines.map(&:size).max, :<=, 80
  end
end
