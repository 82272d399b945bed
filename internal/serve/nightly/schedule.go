package nightly

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// A Schedule divides time into periods. Each begins with a run, unless the
// schedule is "never", and has one budget.
type Schedule struct {
	text  string
	times cron.Schedule
	never bool
}

func (s Schedule) String() string { return s.text }

// ParseSchedule reads five cron fields, perhaps after "TZ=Area/City", or a
// word such as "@daily" or "@every 6h". The periods of "never" are days in UTC.
func ParseSchedule(text string) (Schedule, error) {
	if text == "never" {
		return Schedule{text: text, times: every(24 * time.Hour), never: true}, nil
	}
	times, err := parseCron(strings.Join(strings.Fields(text), " "))
	if err != nil {
		return Schedule{}, fmt.Errorf(`schedule cannot be %q (%w); give one such as "0 4 * * *", "TZ=Europe/Oslo 0 4 * * 1-5", "@every 6h" or "never"`, text, err)
	}
	return Schedule{text: text, times: times}, nil
}

func parseCron(text string) (cron.Schedule, error) {
	// The cron parser panics on a lone time zone, and rounds short intervals up silently.
	if strings.Contains(text, "TZ=") && !strings.Contains(text, " ") {
		return nil, errors.New("it has only a time zone")
	}
	if _, interval, found := strings.Cut(text, "@every "); found {
		if d, err := time.ParseDuration(interval); err == nil && d < time.Second {
			return nil, errors.New("the shortest interval is 1s")
		}
	}
	times, err := cron.ParseStandard(text)
	if err != nil {
		return nil, err
	}
	if constant, ok := times.(cron.ConstantDelaySchedule); ok {
		return every(constant.Delay), nil
	}
	if times.Next(time.Now()).IsZero() {
		return nil, errors.New("that day never comes")
	}
	return times, nil
}

// every is a schedule whose times are the multiples of an interval. Counting
// from the last run instead would give each restart a new period and budget.
type every time.Duration

func (e every) Next(t time.Time) time.Time { return t.Truncate(time.Duration(e)).Add(time.Duration(e)) }

// period returns the bounds of the period that now is in.
func (s Schedule) period(now time.Time) (start, end time.Time) {
	// Cron only finds the next time after a given one. To find the last time
	// before now, search forward from points that lie ever further back.
	const furthest = 100 * 365 * 24 * time.Hour
	for back := time.Second; back < furthest && start.IsZero(); back *= 2 {
		for t := s.times.Next(now.Add(-back)); !t.IsZero() && !t.After(now); t = s.times.Next(t) {
			start = t
		}
	}
	return start, s.times.Next(now)
}
