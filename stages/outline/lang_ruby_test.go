package outline

import "testing"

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
