# frozen_string_literal: true

require "curium"

# Connected-component labelling, by a union-find that every pixel works on at once. A pixel's parent is never later
# than the pixel, so each search ends, and the root of a component is its first pixel.
module Components
  class << self
    # Pixels are joined to the four beside them.
    # @param image [Curium::Bit] with two axes
    # @return [Curium::Int32] 0 for the background, and from 1 on for the components, in the order of their first pixels
    def label(image)
      height, width = image.shape
      parents = joined(image)
      numbers = Curium::Int32.cast(parents.eq(parents.class.new(parents.size).seq) & image.flatten).cumsum
      labels = Curium::Int32.new(height, width)
      Curium.parallel(height, width) do |i, j|
        labels[i, j] = image[i, j] == 1 ? numbers[root_of((i * width) + j, parents)] : 0
      end
      labels
    end

    private

    def joined(image)
      height, width = image.shape
      parents = Curium::Int32.new(height * width)
      Curium.parallel(height, width) do |i, j|
        pixel = (i * width) + j
        parents[pixel] = left?(image, i, j) ? pixel - 1 : pixel
      end
      Curium.parallel(height, width) do |i, j|
        next unless i > 0 && image[i, j] == 1 && image[i - 1, j] == 1
        next if left?(image, i, j) && left?(image, i - 1, j) # the pixel on the left joins these two runs

        join((i * width) + j, ((i - 1) * width) + j, parents)
      end
      parents
    end

    def left?(image, i, j) = j > 0 && image[i, j] == 1 && image[i, j - 1] == 1

    # It halves the path as it goes.
    def root_of(pixel, parents)
      until (parent = parents[pixel]) == pixel
        grandparent = parents[parent]
        parents[pixel] = grandparent unless grandparent == parent
        pixel = grandparent
      end
      pixel
    end

    # Hangs the later root from the earlier. If another pixel has hung it first, it goes on from there.
    def join(first, second, parents)
      loop do
        early, late = [root_of(first, parents), root_of(second, parents)].minmax
        break if early == late

        first = parents.atomic_compare_exchange(late, late, early)
        break if first == late

        second = early
      end
    end
  end
end
