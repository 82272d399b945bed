package fakellm

import (
	"errors"
	"fmt"
	"slices"
)

// batches is the part of a Server that keeps jobs and files.
type batches struct {
	held      bool
	waiting   []*job
	jobs      map[string]*job
	files     map[string][]byte
	jobCount  int
	itemCount int
}

type job struct {
	protocol
	id, model string // only Gemini names the model for the whole job
	items     []item
	results   []result // set when done
	done      bool
}

type item struct {
	id   string
	body []byte
}

// A result has a success, a failure, or neither if its item expired.
type result struct {
	id      string
	success object
	failure *failure
}

// Hold keeps new jobs from running until Release. Otherwise a job has run by the
// time that its creation is acknowledged.
func (s *Server) Hold() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = true
}

// Release runs the held jobs, and holds no more.
func (s *Server) Release() {
	s.mu.Lock()
	waiting := s.waiting
	s.held, s.waiting = false, nil
	s.mu.Unlock()
	for _, j := range waiting {
		s.run(j)
	}
}

// Forget drops all jobs, as a provider does after some weeks.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs, s.waiting = nil, nil
}

// Submitted counts the jobs ever created, and their items.
func (s *Server) Submitted() (jobs, items int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.jobCount, s.itemCount
}

// create starts a job, and acknowledges it with what show makes of it.
func (s *Server) create(x exchange, model string, items []item, show func(job) object) {
	if err := checkItems(items); err != nil {
		x.invalid(err.Error()).write(x.w)
		return
	}
	fault := s.currentQuirks().SubmitFault
	if fault == RateLimited || fault == NoCredit || fault == UnknownModel {
		x.fault(fault, model).write(x.w)
		return
	}
	s.mu.Lock()
	s.jobCount++
	s.itemCount += len(items)
	j := &job{protocol: x.protocol, id: fmt.Sprint("batch_", s.jobCount), model: model, items: items}
	if s.jobs == nil {
		s.jobs = map[string]*job{}
	}
	s.jobs[j.id] = j
	held, acknowledgement := s.held, show(*j)
	if held {
		s.waiting = append(s.waiting, j)
	}
	s.mu.Unlock()
	if !held {
		s.run(j)
	}
	s.deliver(x, fault, model, acknowledgement)
}

func checkItems(items []item) error {
	seen := map[string]bool{}
	for _, it := range items {
		if it.id == "" || seen[it.id] {
			return fmt.Errorf("the ID %q is empty or repeated", it.id)
		}
		seen[it.id] = true
	}
	if len(items) == 0 {
		return errors.New("a batch needs at least one request")
	}
	return nil
}

func (s *Server) run(j *job) {
	var results []result
	for _, it := range j.items {
		call, f := s.accept(j.protocol, j.model, it.body)
		if f != nil {
			results = append(results, result{id: it.id, failure: f})
			continue
		}
		call.Batched = true
		switch res := s.ask(call); res.Fault {
		case 0, Truncated, Refused:
			results = append(results, result{id: it.id, success: j.success(call, res, !s.currentQuirks().NoUsage)})
		case Expired:
			results = append(results, result{id: it.id})
		case Missing:
		default:
			results = append(results, result{id: it.id, failure: j.fault(res.Fault, call.Model)})
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.quirks.Reversed {
		slices.Reverse(results)
	}
	j.results, j.done = results, true
}

// find returns a copy of one of the provider's jobs.
func (s *Server) find(p protocol, id string) (job, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if j := s.jobs[id]; j != nil && j.protocol == p {
		return *j, true
	}
	return job{}, false
}

func jsonLines(lines []object) []byte {
	var data []byte
	for _, line := range lines {
		data = append(append(data, encode(line)...), '\n')
	}
	return data
}
