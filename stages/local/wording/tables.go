package wording

// This file lists the English that the package knows.

import "irisd/internal/text/words"

// A verb that code says another way is written "name=verb", in which a plus stands for a space.
const (
	clearVerbs = `
	alloc=allocate allocate analyse analyze append authenticate authorize calc=calculate calculate canonicalize cmp=compare compare compile
	compress compute configure connect convert decode decompress decrypt delete deserialize detect encode encrypt eval=evaluate evaluate
	expand extract fetch flatten flush generate init=initialise initialize insert lookup=look+up marshal migrate normalize optimize parse
	remove render resize resolve rewrite rotate sanitize send serialize simplify tokenize translate truncate unescape unmarshal unpack
	unquote validate verify`

	plainVerbs = `
	abandon abort accept acquire activate adapt add adjust advance advertise aggregate align amend animate annotate approve archive
	ask=ask+for assemble assert assign attach attempt audit await backup=back+up ban begin bind blame block broadcast build bump bundle cache cancel
	capture cast catch change check checkout=check+out choose chunk circumvent clamp classify clean cleanup=clean+up clear clip clone close
	coalesce coerce collapse collate collect combine commit compact complete compose concat=concatenate confirm construct consume copy
	count create crop deactivate debounce declare decorate dedupe=deduplicate deduplicate defer define del=delete delegate deliver demote
	deny deploy deprecate dequeue derive describe deselect destroy detach determine dial diff disable disallow discard disconnect discover
	dismiss dispatch display dispose distribute divide download drag drain draw drop dump dumps=dump duplicate edit elide embed emit
	emulate enable enforce enqueue enrich ensure end enter enumerate erase escape estimate evict exclude exec=execute execute exit expire
	explain export expose extend fail fill filter finalize find finish fire fix flag flip fmt=format focus fold follow forget fork format
	forward free freeze fulfill gather gen=generate grab grant grow guess hash hide highlight hoist hydrate identify ignore import include
	increment indent infer inflate inherit inject inline inspect install instantiate intercept interpolate interpret interrupt intersect
	invalidate invert invite invoke isolate iter=iterate+over iterate=iterate+over join kick kill launch leave limit link lint list
	listen=listen+on load loads=load locate lock log login=log+in logout=log+out manage mangle map mark mask match materialize measure
	memoize merge minify mock modify monitor mount move multiply mutate navigate negate negotiate nest notify observe obtain omit open
	override own pack pad paginate paint paste patch pause peek=peek+at persist pick pin ping pipe play plot poll pop populate post
	prefetch preload prepare prepend preprocess preserve prevent print probe produce promote prompt propagate provide provision prune
	publish pull purge push query quote raise rank read rebase rebuild receive recompute reconcile reconnect record recover recv=receive
	redact redirect redo reduce reflect refresh register rehash reject relay release reload remember rename renew reorder repair repeat
	replace replay report request require reserve reset respond restart restore restrict resume rethrow retrieve retry reuse reveal reverse
	revert revoke rewind rollback=roll+back route sample save scale scan schedule scrape scroll scrub seal search seed seek select
	serve settle setup=set+up shard share shift show shrink shuffle shutdown=shut+down sign simulate skip sleep slice snap sort spawn split
	squash stage start stash stop store stream stringify strip stub submit subscribe=subscribe+to substitute subtract suggest summarize
	suppress suspend swap switch sync synchronize tag take tally teardown=tear+down terminate throttle throw toggle touch trace track
	transfer transform transpile traverse trigger trim trust unbind undo unify uninstall unlink unload unlock unmount unregister unroll
	unset unsubscribe=unsubscribe+from unwrap unzip update upgrade upload upsert vacuum view visit vote wait=wait+for wake walk
	warn=warn+of watch weigh wipe wire withdraw wrap write yank zip`

	weakVerbs = `apply call do get handle make mk=make new=create perform process put run set use`

	proseVerbs = `
	abbreviate abstract access accumulate act allow associate avoid break cause contain control cover deal decide demonstrate denote depend
	do drive encapsulate enclose exercise expect facilitate force give hand help hold implement indicate keep let look maintain mimic offer
	organize output pass permit point recognise recognize refer rely say answer round represent return satisfy signal specify stand summarise supply support
	tell test tie treat try turn work yield`
)

var (
	// lifecycleVerbs act on the type that has them.
	lifecycleVerbs = words.Set(`activate clean close configure destroy dispose execute initialise initialize pause provision reset restart resume run set shut start stop tear`)

	// entryNames are what frameworks call the one method that does a type's work.
	entryNames = words.Set(`__invoke apply call execute handle invoke perform process run`)

	// intransitives make sense with only a preposition after them, as in "checks for updates".
	intransitives = words.Set(`
	append authenticate check connect convert copy download export filter find import listen load log look move navigate read redirect
	reject render respond rewind save scroll search send sort subscribe switch sync upload verify wait write`)

	// doublingVerbs double their last letter before "ing".
	doublingVerbs = words.Set(`
	ban begin cancel clip commit crop defer dial drag drop embed emit flag flip forget format get grab infer log map marshal omit pad pin plot pop put reset run scan scrub
	set shut skip snap split stop strip stub submit swap tag transfer trim unmarshal unpin unset unwrap unzip wrap zip`)

	// plumbingVerbs and plumbingNouns, in the name of a callee, say nothing of what its caller is for.
	plumbingVerbs = words.Set(`add append assert cast catch clone close fail join lock log map pop print push raise require split stream strip suppress throw trace trim unlock unwrap warn wrap`)
	plumbingNouns = words.Set(`array bool byte context directory error exception file function instance int item line list logger map name object string type value`)
)

// spellings are the words that are not simply capitalised.
const spellings = `
	ABI ACL AES AI API ARM ASCII ASN1 AST AWS CA CGI CIDR CLI CORS CPU CRC CRLF CSRF CSS CSV DB DER DNS DOM DSA DWARF
	ECDH ECDSA ELF EOF FD FIFO FIPS FS FTP GC GCM GID GIF GPU GUI HMAC HTML HTTP HTTP2 HTTPS ICMP ID IDs IMAP IO IP IPs
	IPC IPv4 IPv6 ISO JPEG JS JSON JSX OIDC SSE SSR JWT LRU MAC MD5 MIME MX NaN OAuth OID OpenAI OpenGL LLM MCP PR MFA OS OTP PDF PEM PID PKCS PNG POSIX QUIC RFC
	RGB RGBA RPC RSA S3 SDK SFTP SHA SHA1 SHA256 SHA512 SMTP SQL SSA SSH SSL SVG TCP TLS TOML TTL TTY UDP UI UID URI
	URIs URL URLs UTC UTF UTF8 UTF16 UUID VCS WSGI X509 XML YAML
	Android Darwin Git GitHub GitLab WebSocket JavaScript Linux Python React TypeScript Unicode Unix Windows`

const abbreviations = `
	addr:address addrs:addresses arg:argument args:arguments attr:attribute attrs:attributes btn:button buf:buffer
	cb:callback cert:certificate certs:certificates cfg:config char:character chars:characters cmd:command
	cmds:commands conf:config conn:connection conns:connections coords:coordinates ctx:context decl:declaration
	decls:declarations deps:dependencies dir:directory dirs:directories elem:element env:environment err:error
	errs:errors evt:event exc:exception expr:expression exprs:expressions fn:function func:function funcs:functions
	hdr:header idx:index img:image len:length msg:message msgs:messages num:number obj:object opt:option opts:options
	param:parameter params:parameters pkg:package pkgs:packages pos:position el:element repo:repository repos:repositories stmts:statements ptr:pointer req:request resp:response
	sock:socket src:source stmt:statement str:string tmpl:template val:value var:variable vars:variables`

// These have a role in a noun phrase.
const (
	modifierWords = `
	absolute active available bad basic big common current custom dynamic empty exact existing extra false fast final
	first full general generic soft global good invalid large last local long low high many max min missing multi multiple native
	inner outer pending nested new newer older lower upper specific suitable effective latest sub next non old
	optional plain prev previous private public raw recursive relative safe short simple single
	slow small special static true unique unknown unsafe valid visible`

	jointWords = `
	after against and as at before between by during for from if in inside into of on onto or over per since that
	through to under unless until using via when where which while with within without`

	noiseWords = `async aux cls impl internal locked maybe must needed properly`
)

var (
	vagueWords = words.Set(`
	base byte bytes case code content data default entry function func fn info instance int item items list main method
	name names number obj object op result results state str string thing type types val value values var`)

	// commonCalls say nothing of what their caller is for.
	commonCalls = words.Set(`
	append apply assert bind bool byte call cap catch concat copy dict each enumerate error errorf expect fatal fatalf
	filter float float64 foreach function get int int32 int64 isinstance items join keys len length list make map max min
	nameof new object panic pop print push range require set slice sprintf str string super then tostring tuple type uint uint32
	uint64 values`)
)

// massNouns have no plural in code, as the uncountable ones have none.
var massNouns = words.Set(`cache content data metadata output progress state status text`)

// uncountable nouns end as countable ones do.
var uncountable = words.Set(`authentication authorization configuration documentation environment information order validation`)

// countableNouns are the commonest in code that have a plural and no telling ending. Another word may be no noun, so it gets none.
const countableNouns = `
	account address alias annotation answer archive argument array asset assembly attachment attempt attribute backend backup batch binding
	blob block body book boundary branch bucket buffer bundle button byte call callback candidate category cell certificate chain change
	channel chapter character chart check checksum child chunk class client color column command comment commit component config constant
	constraint context cookie credential database date dependency descriptor device dialog diff digest directive directory domain edge
	element email encoding endpoint entity entry error event example failure feature field file flag folder font form format frame gem glob
	graph group hash heading hook host icon image import index input instance interface interval issue item job key label layout level
	library limit line link list literal locale lock log macro manifest mapping match menu message method metric mode model module name
	namespace node note number object offset option owner pack package page panel password patch path pattern payload peer permission
	pipeline plugin point policy port prefix process profile project prompt prop property protocol proxy query queue range record ref
	reference registry release remote report repository request resource response result role root route row rule schema scope score script
	secret segment service setting shape shard signal signature size slot snapshot socket source span stash statement step stream string
	style subcommand submodule suffix suite symbol table tag target task template test theme thread timeout timestamp title token tool
	trace tree type update upload user value variable view volume warning widget window word workspace worktree`

// countableAcronyms take an article and a plural, as other words in capitals do not.
var countableAcronyms = words.Set(`ACL API AST FD ID IP JWT OTP PID PR URI URL UUID`)

// oddNouns end as adjectives and participles do.
var oddNouns = words.Set(`assembly binding callable encoding executable family heading iterable mapping setting string variable warning`)

// Words that tell how a sentence is built.
var (
	danglingWords = words.Set(`a an and are as be by for from if in is of on or such than that the to used which with`)
	questionWords = words.Set(`is has can should needs supports`)
	determiners   = words.Set(`a all an any each either every it its one some that the them this two whether if`)

	// sentenceOpeners mark a new sentence where the last had no full stop.
	sentenceOpeners = words.Set(`This The These It If Note Return Returns Similar Example Args Parameters`)

	// nounVerbs open a noun phrase as often as a command.
	nounVerbs = words.Set(`
	access archive block build cache call change clean commit compact complete control copy display download dump duplicate escape export filter focus format help
	highlight import install list lock log login map mask match output pack patch probe process query record release report scale
	search seed set sort start store stream support switch sync test transfer trigger update upload view work
	audit bundle chunk clip diff exit flag fork hash limit link mock monitor pin pipe plot post prompt rank request route sample shard slice stage stub tag trace vote
	abort backup expose show submit zip`)
)

// clauseOpeners begin a clause that can be cut from the end of a sentence.
var clauseOpeners = []string{
	"; ", ": ", " - ", " -- ", " — ", ", which ", ", where ", ", but ", ", so ", ", such as ", ", e.g.", ", i.e.", ", as ",
	", with ", ", you ", ", for example", ", or ", ", and returns ", ", based on ", " so that ", " because ",
	" as defined ", " as specified ", " as described ", " such as ", " in order to ", " and returns ",
}

// remarks are the openings, in lower case, of comments that describe nothing.
var remarks = []string{
	"author", "based on", "adapted ", "derived from", "ported ", "taken from", "copied ", "originally ", "written by",
	"contributed by", "created ", "modified ", "maintainer", "maintained", "version", "revision", "last ", "changelog", "changes", "history",
	"note", "nb:", "see ", "todo", "fixme", "hack", "warning", "important", "deprecated", "usage", "example:", "source:",
	"do not ", "don't ", "we ", "we'", "i ", "i'", "you ", "please ", "it ", "it'", "if ", "when ", "because ", "since ",
	"for ", "to ", "there ", "these ", "use of this", "code generated", "removed in ", "quick start", "getting started", "heavily ", "generated ", "auto-generated", "import ", "imports",
	"from ", "run this", "bug", "resharper ", "keep this", "keep in ", "fixed ", "added ", "$", "%", "<", "(", "-",
}
