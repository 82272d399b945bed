package wording

import "testing"

func TestFrameworkIntents(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"handler.ts", "import { a } from 'a'\nexport default defineEventHandler((event) => issueToken(event))\n", "Exports an event handler that calls issueToken."},
		{"handler.js", "module.exports = async (req, res) => {\n  await sendInvoice(req)\n}\n", "Exports a function that calls sendInvoice."},
		{"config.js", "import a from 'a'\nexport default { base: '/', a }\n", "Exports an object."},
		{"card.js", "export default defineComponent({\n  methods: {\n    flipCard() {},\n  },\n})\n", "Exports a component, which flips the card."},
		{"routes.js", "const r = Router()\nr.get('/bags', list)\nr.put('/bags/:id', save)\nmodule.exports = r\n", "Defines the routes GET /bags and PUT /bags/:id."},
		{"routes.rb", "App.routes.draw do\n  resources :bags\n  get 'up', to: 'a#b'\nend\n", "Defines the routes /bags and GET /up."},
		{"bag_spec.rb", "RSpec.describe Shop::Bag, type: :model do\n  it { is_expected.to be_empty }\nend\n", "Tests Shop::Bag."},
		{"bag_spec.rb", "describe('a bag') do\n  it 'opens' do\n  end\nend\n", "Tests a bag."},
		{"bag_test.rb", "class BagTest < ActiveSupport::TestCase\n  test 'opens' do\n  end\nend\n", "Tests Bag."},
		{"bag_test.rb", "class BagTest < Base\n  should belong_to :owner\nend\n", "Tests Bag."},
		{"bag_test.rb", "class BagTest < Base\n  SIZES.each do |size|\n    test size do\n    end\n  end\nend\n", "Tests Bag."},
		{"bag.bats", "load helper\n@test \"packs ${n} $(date) bags\" {\n  run pack -a\n}\n@test 'fails' { run pack; }\n", "Tests pack, with “packs ${n} $(date) bags” and 1 more."},
		{"bag.bats", "@test \"handles \\\"quoted\\\" names\" {\n  true\n}\n@test 'ends in \\' { true; }\n", "Tests “handles \"quoted\" names” and “ends in \\”."},
		{"bag.bats", "function opens { # @test\n  true\n}\nshuts_again() { #@test\n  true\n}\n", "Tests “opens” and “shuts again”."},
		{"bag_spec.rb", "module Billing\n  describe Invoice do\n    it 'adds a fee' do\n    end\n  end\nend\n", "Tests Invoice."},
		{"bag_spec.rb", "module Billing\n  def self.fee; end\n  describe Invoice do\n    it 'adds a fee' do\n    end\n  end\nend\n", "Tests Invoice."},
		{"bag_spec.rb", "module Admin\n  RSpec.feature 'Signing in' do\n    scenario 'works' do\n    end\n  end\nend\n", "Tests Signing in."},
		{"bag_test.exs", "defmodule Shop.BagTest do\n  test \"opens\" do\n  end\nend\n", "Tests Bag."},
		{"BagSpec.groovy", "class BagSpec extends Specification {\n  def \"opens\"() {\n  }\n}\n", "Tests Bag."},
		{"BagSpec.scala", "class BagSpec extends AnyFlatSpec {\n  it should \"open\" in {\n  }\n}\n", "Tests Bag."},
		{"check.sh", "test \"$a\" = b\n", "Runs a script of top-level statements."},
	} {
		f := parse(t, c.name, c.text)
		if got := Describe(f, oneGroup(f)).Intent; got != c.want || f.Partial != "" {
			t.Errorf("%s: got %q, want %q %s", c.name, got, c.want, f.Partial)
		}
	}
}

func TestFrameworkGroups(t *testing.T) {
	for _, c := range []struct{ name, text, label, description string }{
		{"a.js", "app.get('/api/v1/parcels', list)\napp.post('/api/v1/parcels', add)\n", "Parcel Routes", "Defines the routes GET /api/v1/parcels and POST /api/v1/parcels."},
		{"a.rb", "RSpec.describe Invoice do\n  it 'is payable' do\n  end\nend\n", "Invoice Tests", "Covers “is payable”."},
	} {
		f := parse(t, c.name, c.text)
		if got := Describe(f, oneGroup(f)).Groups[0]; got.Label != c.label || got.Description != c.description {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}
