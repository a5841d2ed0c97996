package verdict

import "math"

const (
	cells = 256
	// reach is how many standard deviations either side of the mean are kept.
	// The longest tail, that of a window with no failures, loses e^-11.
	reach = 10
)

// rate is the posterior of a failure rate under a uniform prior: a beta
// distribution, held as a histogram. The cells cover only where the mass is,
// so cost and accuracy are the same for ten opportunities and for ten million.
type rate struct {
	low, width float64
	below      [cells + 1]float64 // the mass under each cell edge
}

// posterior takes fractions because sessions are weighed.
func posterior(failures, opportunities float64) *rate {
	successes := opportunities - failures
	mean := (failures + 1) / (opportunities + 2)
	spread := reach * math.Sqrt(mean*(1-mean)/(opportunities+3))
	r := &rate{low: max(0, mean-spread)}
	r.width = (min(1, mean+spread) - r.low) / cells
	for i := range cells {
		// Relative to the density at the mean, so that it cannot underflow.
		x := r.middle(i)
		logDensity := failures*math.Log(x/mean) + successes*math.Log((1-x)/(1-mean))
		r.below[i+1] = r.below[i] + math.Exp(logDensity)
	}
	for i := range r.below {
		r.below[i] /= r.below[cells]
	}
	return r
}

// drifted is the rate once its log odds have moved by a normal amount with a standard deviation.
func (r *rate) drifted(deviation float64) *rate {
	const (
		furthest = 3.0 // in standard deviations
		step     = 0.5
	)
	widest := math.Exp(furthest * deviation)
	moved := &rate{low: scaleOdds(r.low, 1/widest)}
	moved.width = (scaleOdds(min(1, r.low+cells*r.width), widest) - moved.low) / cells
	for z := -furthest; z <= furthest; z += step {
		weight := math.Exp(-z * z / 2)
		factor := math.Exp(z * deviation)
		for i := 1; i <= cells; i++ {
			moved.below[i] += weight * r.atMost(scaleOdds(moved.low+float64(i)*moved.width, factor))
		}
	}
	for i := range moved.below {
		moved.below[i] /= moved.below[cells]
	}
	return moved
}

// scaleOdds is the probability whose odds are those of x times a factor.
func scaleOdds(x, factor float64) float64 { return x * factor / (1 - x + x*factor) }

func (r *rate) middle(cell int) float64 { return r.low + (float64(cell)+0.5)*r.width }

// atMost is the probability that the rate is at most x.
func (r *rate) atMost(x float64) float64 {
	position := (x - r.low) / r.width
	if position <= 0 {
		return 0
	}
	if position >= cells {
		return 1
	}
	cell, part := math.Modf(position)
	i := int(cell)
	return r.below[i] + part*(r.below[i+1]-r.below[i])
}

// expect is the mean of f over the rate.
func (r *rate) expect(f func(x float64) float64) float64 {
	var sum float64
	for i := range cells {
		sum += (r.below[i+1] - r.below[i]) * f(r.middle(i))
	}
	return min(1, sum)
}

// comparison holds the rates on either side of a change.
type comparison struct{ before, after *rate }

// under is the probability that the new rate is under share times the old one.
func (c comparison) under(share float64) float64 {
	// Sum over the narrower histogram: the other is then smooth across its cells.
	if c.after.width < share*c.before.width {
		return 1 - c.after.expect(func(x float64) float64 { return c.before.atMost(x / share) })
	}
	return c.before.expect(func(x float64) float64 { return c.after.atMost(x * share) })
}

// over is the probability that the new rate is over share times the old one.
func (c comparison) over(share float64) float64 { return 1 - c.under(share) }
