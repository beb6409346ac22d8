# frozen_string_literal: true

require_relative "../../examples/support/k_means"
require_relative "workloads"

# Iterative programs, as a Numo user would write them. peers/programs.py has the same, line for line.
# Each takes its data and a number of iterations, yields after every one, and returns its result.
module Programs
  include Curium

  def self.k_means(points, iterations, clusters = 64)
    model = KMeans.new(points, clusters)
    iterations.times do
      model.step
      yield
    end
    model.inertia
  end

  # The form that suits a library which stores every temporary.
  def self.k_means_by_products(points, iterations, clusters = 64)
    centres = points[0...clusters, true].dup
    numbers = Int32.new(clusters).seq
    distances = -> { (centres**2).sum(axis: 1) - (points.dot(centres.transpose) * 2) }
    iterations.times do
      members = SFloat.cast(distances.call.argmin(axis: 1)[true, :new].eq(numbers))
      centres = members.transpose.dot(points) / members.sum(axis: 0)[true, :new]
      yield
    end
    distances.call.min(axis: 1).sum + (points**2).sum
  end

  def self.heat_equation(start, iterations)
    grid = start.dup
    iterations.times do
      inner = grid[1..-2, 1..-2]
      grid[1..-2, 1..-2] = inner + ((Workloads.stencil(grid) - inner) * 0.8)
      yield
    end
    grid
  end

  def self.logistic_regression(features, iterations, rate = 0.5)
    labels = SFloat.cast(features[true, 0] + features[true, 1] > 0.2)
    weights = SFloat.zeros(features.shape.last)
    bias = 0.0
    iterations.times do
      errors = (1 / (1 + NMath.exp(-(features.dot(weights) + bias)))) - labels
      weights -= features.transpose.dot(errors) * (rate / errors.size)
      bias -= errors.mean * rate
      yield
    end
    weights
  end

  def self.laplacian(grid)
    product = DFloat.zeros(*grid.shape)
    product[1..-2, 1..-2] = grid[1..-2, 1..-2] - Workloads.stencil(grid)
    product
  end

  # Solves Poisson's equation.
  def self.conjugate_gradients(field, iterations)
    solution = DFloat.zeros(*field.shape)
    direction = residual = laplacian(field)
    norm = (residual**2).sum
    iterations.times do
      product = laplacian(direction)
      step = norm / (direction * product).sum
      solution += direction * step
      residual -= product * step
      previous = norm
      direction = residual + (direction * ((norm = (residual**2).sum) / previous))
      yield
    end
    solution
  end
end
