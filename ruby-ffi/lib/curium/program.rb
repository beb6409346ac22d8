# frozen_string_literal: true

module Curium
  class Program
  end
end
