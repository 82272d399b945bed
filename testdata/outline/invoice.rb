# frozen_string_literal: true

# Invoices, and how they are totalled and printed.

require "json"
require_relative "tax_table"

module Shop
  module Billing
    autoload :Mailer, "shop/mailer"

    # A Line is one thing that was bought.
    Line = Struct.new(:price, :count) do
      def total = price * count
    end

    # Keeps a trail of changes.
    module Audited
      included do
        before_save :note_change

        def note_change
          trail << changes
        end
      end
    end

    # An Invoice is what a customer owes. It never changes once sent.
    class Invoice < Document
      include Audited

      STATES = %w[draft sent (paid)].freeze
      FOOTER = <<~TEXT
        Don't forget to pay.
        def not_a_method
      TEXT

      attr_reader :lines, :state
      has_many :payments
      @issued = 0

      class << self
        # Reads an invoice from JSON.
        def parse(text)
          new(JSON.parse(text))
        end
      end

      def self.empty = new([])

      def initialize(lines,
                     state: STATES.first)
        @lines = lines
        @state = state
      end

      def paid?
        state =~ /\Apaid'?/ # the last state
      end
      alias settled? paid?

      sig { returns(Integer) }
      def total
        TaxTable.apply(lines.sum(&:total)) / 100
      end

      def !=(other)
        total != other.total
      end

      def /(other)
        total / other
      end

      if RUBY_VERSION >= "3"
        def to_s = "#{total} #{FOOTER}"
      else
        define_method(:to_s) { total.to_s }
      end

      private def send!
        Mailer.deliver(self) unless paid?
      end

      private

      def state=(value)
        def helper; end
      end
    end
  end
end

=begin
def commented_out; end
=end

RSpec.describe Shop::Billing::Invoice do
  let(:invoice) { described_class.empty }

  it "starts as a draft" do
    expect(invoice.state).to eq("draft")
  end

  context "with two lines" do
    it "adds them up" do
      expect(invoice.total).to eq(3)
    end
  end

  it "is not paid" do
    expect(invoice).not_to be_paid
  end

  it "can be halved" do
    expect(invoice / 2).to eq(0)
  end

  it "prints its footer" do
    expect(invoice.to_s).to include("pay")
  end
end

puts Shop::Billing::Invoice.empty if $PROGRAM_NAME == __FILE__

__END__
def data; end
