package outline

import "testing"

func TestModulesAroundSuitesAreNamespaces(t *testing.T) {
	f := parse(t, "a_spec.rb", "module A\n  module B\n    describe C do\n      def d; end\n      it 'e' do\n      end\n    end\n  end\nend\n")
	if f.Package != "A::B" || len(f.Decls) != 3 || f.Decls[0].Syntax != SuiteSyntax || f.Decls[1].FullName() != "d" || f.Decls[2].Syntax != TestSyntax {
		t.Errorf("got package %q and %+v", f.Package, f.Decls)
	}
}

func TestRubyRoutes(t *testing.T) {
	wantDeclared(t, []declared{
		{"routes.rb", `Rails.application.routes.draw do
  root "home#index"
  namespace :api do
    resources :entries do
      member { post :pin }
      get :search, on: :collection
      resource :cover
    end
  end
  match "/old" => "home#old", via: :put
  mount Jobs::Web, at: "/jobs" if Rails.env.development?
end`, ">GET /, >>resources /api/entries, >>>POST /api/entries/:id/pin, >>>GET /api/entries/search, " +
			">>>resource /api/entries/:entry_id/cover, >PUT /old, >mount /jobs"},
		{"admin.rb", "scope '/admin' do\n  get 'stats', to: 'stats#show'\nend", ">GET /admin/stats"},
		{"app.rb", "class App < Sinatra::Base\n  get('/a') { 'a' }\n  post '/a/:id' do\n    save\n  end\nend", "App, >GET /a, >POST /a/:id"},
		{"a.rake", "namespace :db do\n  task :seed do\n    get '/a'\n  end\nend", ""},
		{"a_spec.rb", "describe 'a' do\n  it 'b' do\n    get '/a', to: 1\n  end\nend", ""},
	})
}
