//! The builder, through which a program gives Rulebook its World and its settings.

use std::{
    ffi::OsString, num::NonZero, path::PathBuf, process::ExitCode, sync::Arc, time::Duration,
};

use cucumber::{
    World,
    codegen::{LocalBoxFuture, WorldInventory},
    event::ScenarioFinished,
    gherkin::{Feature, Rule, Scenario},
};

use crate::{
    Fact, Frame, Move,
    cli::{self, CallerRuntime, ExtraCommand, Program},
    driver::{Paths, Settings, Timeout},
    run::world::{self, HookArguments, Hooks, Note, Offers},
    spec::tree::Embedded,
};

/// Rulebook's commands, for a cucumber [`World`] and the steps defined for it.
///
/// ```no_run
/// use rulebook::{Frame, Rulebook};
/// # #[derive(Debug, Default, cucumber::World)]
/// # struct Shop { items: usize }
///
/// fn main() -> std::process::ExitCode {
///     Rulebook::<Shop>::new()
///         .before(|_feature, _rule, _scenario, shop| Box::pin(async move { shop.items = 0 }))
///         .snapshot(|shop| Some(Frame::new(format!("{} in the basket", shop.items))))
///         .main()
/// }
/// ```
///
/// Scenarios run on several threads, inside a tokio runtime that Rulebook starts. A World never
/// leaves its thread, so it need not be `Send`. Scenarios tagged `@serial` run alone, after the rest.
#[must_use = "nothing runs until `main` or `test` is called"]
pub struct Rulebook<W> {
    hooks: Hooks<W>,
    settings: Settings,
    selection: Option<String>,
    always: Option<String>,
    embedded: Embedded,
    commands: Vec<ExtraCommand>,
}

impl<W: World + WorldInventory> Default for Rulebook<W> {
    fn default() -> Self {
        Self {
            hooks: Hooks::default(),
            settings: Settings::default(),
            selection: None,
            always: None,
            embedded: Vec::new(),
            commands: Vec::new(),
        }
    }
}

impl<W: World + WorldInventory> Rulebook<W> {
    /// Reads `features`, keeps approved pages in `docs/rules`, and writes to `target/rulebook`.
    ///
    /// A `rulebook.toml` in the current folder overrides these. A call below overrides that, and a flag overrides all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the default of `--features`.
    pub fn features(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.features = Paths::of(vec![path.into()]);
        self
    }

    /// Reads the specs from several folders and files. A page's path then starts from the folder that holds them all.
    pub fn feature_paths(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.settings.features = Paths::of(paths.into_iter().map(Into::into).collect());
        self
    }

    /// Sets the default of `--approved`.
    pub fn approved(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.approved = Some(folder.into());
        self
    }

    /// Sets the default of `--out`.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.out = Some(folder.into());
        self
    }

    /// Sets the default of `--jobs`. With 1, scenarios run one at a time; 0 changes nothing.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.settings.jobs = NonZero::new(jobs);
        self
    }

    /// Lets no more than this many scenarios be under way together, whatever `--jobs` says. 0 sets no limit.
    pub fn max_concurrent_scenarios(mut self, most: usize) -> Self {
        self.settings.at_once = NonZero::new(most);
        self
    }

    /// Narrows the standing selection by a closure, like that of `cucumber::Cucumber::filter_run`.
    pub fn filter(
        mut self,
        admits: impl Fn(&Feature, Option<&Rule>, &Scenario) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.settings.selection.closure = Some(Arc::new(move |feature, scenario| {
            let arguments = HookArguments::new(feature, scenario);
            admits(&arguments.feature, arguments.rule(), arguments.scenario())
        }));
        self
    }

    /// Sets the standing selection, such as `"not @wip"`: what it leaves out is no part of the suite.
    pub fn tags(mut self, expression: impl Into<String>) -> Self {
        self.selection = Some(expression.into());
        self
    }

    /// Sets the default of `--timeout`.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = Some(Timeout(timeout));
        self
    }

    /// Runs before each scenario, like `cucumber::Cucumber::before`.
    pub fn before<F>(mut self, hook: F) -> Self
    where
        F: for<'a> Fn(
                &'a Feature,
                Option<&'a Rule>,
                &'a Scenario,
                &'a mut W,
            ) -> LocalBoxFuture<'a, ()>
            + Send
            + Sync
            + 'static,
    {
        self.hooks.before = Some(Box::new(hook));
        self
    }

    /// Runs after each scenario, passed or not, like `cucumber::Cucumber::after`.
    pub fn after<F>(mut self, hook: F) -> Self
    where
        F: for<'a> Fn(
                &'a Feature,
                Option<&'a Rule>,
                &'a Scenario,
                &'a ScenarioFinished,
                Option<&'a mut W>,
            ) -> LocalBoxFuture<'a, ()>
            + Send
            + Sync
            + 'static,
    {
        self.hooks.after = Some(Box::new(hook));
        self
    }

    /// Asks for a picture of the World after each step. One that equals the last is left out.
    pub fn snapshot(
        mut self,
        picture: impl Fn(&W) -> Option<Frame> + Send + Sync + 'static,
    ) -> Self {
        self.hooks.snapshot = Some(Box::new(picture));
        self
    }

    /// Lets scenarios explore the World, with "every case is tried:" and "100 random walks of 40 moves are taken".
    ///
    /// `moves` gives the steps worth trying now, and `facts` the Thens that hold now. Both must follow from the
    /// World alone, and be empty for a World that is not yet set up. Each play gets a new World, with the hooks.
    pub fn explore(
        mut self,
        moves: impl Fn(&W) -> Vec<Move> + Send + Sync + 'static,
        facts: impl Fn(&W) -> Vec<Fact> + Send + Sync + 'static,
    ) -> Self {
        self.hooks.offers = Some(Offers {
            moves: Box::new(moves),
            facts: Box::new(facts),
        });
        self
    }

    /// Lets "every case is tried" clone the World in each situation, and not play the way there for each case.
    ///
    /// That lifts its limit on depth. The hooks still run around each case, and the clone takes the place of the
    /// World that the before hook set up. So call this only if a clone holds all the state that your steps change,
    /// and shares none of it with the original, as a database or an `Arc<Mutex<_>>` would.
    pub fn clone_worlds(mut self) -> Self
    where
        W: Clone,
    {
        self.hooks.clone = Some(W::clone);
        self
    }

    /// Names the scenarios whose Thens must hold after every explored move, such as `"@always"`.
    ///
    /// It starts no exploring. The key `always` of `rulebook.toml` overrides it.
    pub fn always(mut self, expression: impl Into<String>) -> Self {
        self.always = Some(expression.into());
        self
    }

    /// Tells from a step's text whether it reads a table or doc string. One under any other step gets a warning.
    pub fn takes_argument(
        mut self,
        is_taken: impl Fn(&str) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.hooks.takes_argument = Some(Box::new(is_taken));
        self
    }

    /// Adds a note to each sentence that holds these words, wherever the sentences are listed. Name a table's columns in one.
    pub fn note(mut self, words: impl Into<String>, note: impl Into<String>) -> Self {
        self.hooks.notes.push(Note {
            words: words.into(),
            text: note.into(),
        });
        self
    }

    /// Specs that ship inside the program, as paths under the features root with their contents.
    ///
    /// `build` uses them when there is no features folder, and `steps` takes examples from them.
    pub fn embedded(
        mut self,
        files: impl IntoIterator<Item = (impl Into<String>, &'static [u8])>,
    ) -> Self {
        self.embedded = files
            .into_iter()
            .map(|(path, bytes)| (path.into(), bytes))
            .collect();
        self
    }

    /// Adds a command of the program's own. `run` gets the arguments that follow its name.
    pub fn command(
        mut self,
        name: &'static str,
        about: &'static str,
        run: fn(Vec<OsString>) -> ExitCode,
    ) -> Self {
        self.commands.push(ExtraCommand { name, about, run });
        self
    }

    /// Runs the command that the process's arguments name. Return the result from `main`.
    #[must_use = "this is the gate's verdict: return it from `main`"]
    pub fn main(self) -> ExitCode {
        let program = self.program(CallerRuntime::current());
        cli::main(&program, arguments())
    }

    /// Runs `check` as the one test of a `harness = false` target, under `cargo test` or cargo-nextest.
    ///
    /// `cargo test TEXT` runs the scenarios whose file or title holds the text instead, and compares no page.
    /// Other commands follow the word `rulebook`: `cargo test --test NAME -- rulebook approve`.
    #[must_use = "this is the gate's verdict: return it from `main`"]
    pub fn test(self) -> ExitCode {
        cli::test(self.program(CallerRuntime::current()))
    }

    /// Like [`main`](Self::main), but the caller's runtime goes on, and with it whatever was set up there.
    #[must_use = "this is the gate's verdict: return it from `main`"]
    pub async fn main_async(self) -> ExitCode {
        let program = self.program(CallerRuntime::Unaffected);
        on_a_thread(move || cli::main(&program, arguments())).await
    }

    /// Like [`test`](Self::test), but the caller's runtime goes on, and with it whatever was set up there.
    #[must_use = "this is the gate's verdict: return it from `main`"]
    pub async fn test_async(self) -> ExitCode {
        let program = self.program(CallerRuntime::Unaffected);
        on_a_thread(move || cli::test(program)).await
    }

    fn program(self, caller: CallerRuntime) -> Program {
        Program {
            world: world::starter(self.hooks),
            settings: self.settings,
            selection: self.selection,
            always: self.always,
            embedded: self.embedded,
            commands: self.commands,
            invocation: cli::invocation(),
            marks_failures: false,
            caller,
        }
    }
}

fn arguments() -> Vec<OsString> {
    std::env::args_os().skip(1).collect()
}

/// Waits for a command without blocking the caller's runtime, whatever kind that is.
async fn on_a_thread(command: impl FnOnce() -> ExitCode + Send + 'static) -> ExitCode {
    let (sender, receiver) = futures::channel::oneshot::channel();
    std::thread::spawn(|| sender.send(command()));
    receiver.await.unwrap_or(ExitCode::from(2))
}
