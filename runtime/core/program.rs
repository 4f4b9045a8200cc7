//! Packs, compiled against a host's vocabulary and catalogue.
//!
//! Compiling runs every script, which only collects what they declare. Then names are resolved and
//! everything is checked, so that file order does not matter and all problems are found in one go.
//! A program never changes afterwards: whatever changes in a match is the runtime's.

mod arguments;
mod cast;
mod changes;
mod convert;
mod declare;
mod definition;
mod events;
mod fingerprint;
mod globals;
mod grants;
mod import;
mod info;
mod lints;
mod makeup;
mod meters;
mod modifiers;
mod names;
mod overrides;
mod ranks;
mod source;
mod type_set;
pub(crate) mod vm;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

pub(crate) use arguments::LARGEST;
pub(crate) use cast::{CREDITS, Cast, TargetKind};
pub(crate) use convert::{
    AtLoad, Bridge, ENTRY, export, export_key, export_linked, export_text, key_of, new_table,
};
pub(crate) use definition::{Definition, Every, Handler, Home, Stats};
pub(crate) use events::Event;
pub(crate) use grants::{Grantee, Loans, Params};
pub(crate) use import::{import, import_argument, import_part, import_state};
pub use info::{DefinitionInfo, GrantInfo, SettingInfo};
pub use makeup::{Difference, Makeup};
pub(crate) use meters::MeterSpec;
pub(crate) use modifiers::Step;
pub(crate) use ranks::{MOST_RANKS, rank_at, xp_at};
pub use source::ScriptNames;
use vm::{Binder, Vm};
pub(crate) use words::{Builtin, Member, Provider, SELF_KEYS, Words, cannot_set};

use crate::core::catalogue::{Catalogue, Types};
use crate::core::limits::Limits;
use crate::core::sandbox::meter::Bulk;
use crate::core::sandbox::raised;
use crate::core::vocabulary::Vocabulary;
use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Error, ErrorKind, Severity, effort};
use crate::packs::value::Value;

/// Shared ownership, atomic only where a runtime may move between threads.
#[cfg(feature = "send")]
pub(crate) type Shared<T> = std::sync::Arc<T>;
#[cfg(not(feature = "send"))]
pub(crate) type Shared<T> = std::rc::Rc<T>;

/// What a host may vary when it compiles.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The scripts' budgets.
    pub limits: Limits,
    /// Values that beat all others: `pack.setting` or `pack.bonus.param`, and the value as text.
    pub set: Vec<(String, String)>,
    /// Bonuses and rules to leave out.
    pub without: Vec<String>,
    /// If compiling fails, add to the error what [`Program::lints`] can find all the same.
    pub lint_on_failure: bool,
}

/// The scripts of a set of packs, checked and ready for a [`Runtime`](crate::Runtime).
pub struct Program(pub(crate) Shared<Compiled>);

pub(crate) struct Compiled {
    pub packs: Packs,
    pub options: Options,
    pub words: Words,
    pub types: Types,
    pub data: Value,
    pub factions: Vec<String>,
    pub causes: Vec<String>,
    pub vm: Vm,
    /// Each pack's globals.
    pub environments: Vec<mlua::Table>,
    /// By pack: what its scripts made as they loaded, and so have at hand in every call.
    pub bulks: Vec<Bulk>,
    /// By full name.
    pub settings: BTreeMap<String, Value>,
    /// In the order that they run: by priority, then load order, then name.
    pub definitions: Vec<Definition>,
    pub by_name: BTreeMap<String, usize>,
    /// By the full names that definitions had before.
    pub renamed: BTreeMap<String, usize>,
    /// In name order.
    pub meters: Vec<MeterSpec>,
    /// The bonuses of houses.
    pub house_bonuses: Vec<usize>,
    /// How many of their grants and tunings have `needs`.
    pub house_needs: usize,
    /// Whether any cast has an `auto`.
    pub has_auto: bool,
    /// The host's events, then the packs' own.
    pub events: Vec<Event>,
    /// By each name that an event is heard by.
    pub events_by_name: BTreeMap<String, usize>,
    /// By type: the total XP for each rank.
    pub thresholds: Vec<Vec<i64>>,
    pub warnings: Vec<Diagnostic>,
    /// Oddities that turned up while names were resolved.
    pub lints: Vec<Diagnostic>,
    /// Mistakes in the code that explain a failure, looked for at the first that needs it.
    culprits: OnceLock<Vec<(ErrorKind, Diagnostic)>>,
    /// By definition: the host's words that it uses, found when first asked for.
    needs: OnceLock<BTreeMap<std::sync::Arc<str>, Vec<String>>>,
    survey: source::Survey,
    /// The copy that a debugger runs, made when first needed.
    #[cfg(feature = "tools")]
    pub with_probes: OnceLock<Result<Program, Diagnostic>>,
    /// What scripts printed as they loaded, with the pack's name.
    pub prints: Vec<(String, String)>,
    pub fingerprint: u64,
}

impl Program {
    pub(crate) fn load(
        binder: Binder,
        packs: &Packs,
        vocabulary: &Vocabulary,
        catalogue: Catalogue,
        options: &Options,
    ) -> Result<Self, Error> {
        let program = Compiled::empty(binder, packs, vocabulary, catalogue, options)?;
        effort::bounded(|| Self::fill(program, options)).0
    }

    fn fill(mut program: Compiled, options: &Options) -> Result<Self, Error> {
        let mut problems = Vec::new();
        let mut declared = declare::run_scripts(&mut program, &mut problems)?;
        let scripts_ran = problems.is_empty();
        if program.vm.sandbox.is_exhausted() {
            // Reading each definition would only fail for the same reason.
            return Err(Error::Pack(program.in_reading_order(problems)));
        }
        events::declare(&mut program, &declared, &mut problems);
        meters::declare(&mut program, &declared, &mut problems);
        definition::read_all(&mut program, &declared, &mut problems);
        if !scripts_ran {
            // What a failed script would have defined is no fault of those who use it.
            declared.retain(|it| !program.is_written_but_undefined(&it.name, it.pack));
        }
        grants::put_to_work(&mut program, &declared, &mut problems);
        program.thresholds = ranks::thresholds(&program, &declared, &mut problems);
        problems.extend((program.definitions.iter()).flat_map(Definition::problems_to_report));
        if problems.is_empty() {
            overrides::apply(&mut program, options)?;
        }
        let unmet = lints::needs::unmet(&program).into_iter();
        let (needed, maybe): (Vec<_>, Vec<_>) =
            unmet.partition(|it| it.severity == Severity::Error);
        problems.extend(needed);
        program.warnings.extend(maybe);
        if !problems.is_empty() {
            if options.lint_on_failure {
                let mut lints = lints::find(&program, false);
                let words = |it: &Diagnostic| {
                    (
                        it.location.as_ref().map(ToString::to_string),
                        it.message.clone(),
                    )
                };
                let said = BTreeSet::from_iter(problems.iter().map(words));
                lints.retain(|lint| !said.contains(&words(lint)));
                problems.extend(lints);
            }
            return Err(Error::Pack(program.in_reading_order(problems)));
        }
        events::route(&mut program);
        program.fingerprint = fingerprint::take(&program);
        Ok(Self(Shared::new(program)))
    }

    /// A hash of all that decides how scripts behave: their text, the manifests and data, the
    /// options, the vocabulary and the versions of Brevet and Luau. Lockstep peers compare it.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// What went into the fingerprint, for peers to exchange when theirs differ.
    pub fn makeup(&self) -> Makeup {
        fingerprint::makeup(&self.0)
    }

    /// The packs it was compiled from.
    pub fn packs(&self) -> &Packs {
        &self.0.packs
    }

    /// What scripts passed to `warn` as they loaded, and each word that they may need and the game lacks.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Looks for what loads but is probably a mistake, such as a bonus that nobody holds.
    pub fn lints(&self) -> Vec<Diagnostic> {
        self.0.in_reading_order(lints::find(&self.0, true))
    }

    /// The total XP for each rank of a type, from rank 1. Empty if it has no ranks.
    pub fn thresholds(&self, type_id: &str) -> &[i64] {
        self.0.thresholds_of(type_id)
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Program({:016x})", self.0.fingerprint)
    }
}

impl Compiled {
    fn empty(
        binder: Binder,
        packs: &Packs,
        vocabulary: &Vocabulary,
        catalogue: Catalogue,
        options: &Options,
    ) -> Result<Self, Error> {
        let words = Words::new(vocabulary);
        let types = Types::new(catalogue.types).map_err(Error::Usage)?;
        let vm = Vm::new(binder, &options.limits, &words, &types, &catalogue.data);
        Ok(Self {
            packs: packs.clone(),
            options: options.clone(),
            settings: overrides::settings(packs, options)?,
            words,
            types,
            data: catalogue.data,
            factions: catalogue.factions,
            causes: catalogue.causes,
            vm: vm.map_err(vm_error)?,
            environments: Vec::new(),
            bulks: Vec::new(),
            definitions: Vec::new(),
            by_name: BTreeMap::new(),
            renamed: BTreeMap::new(),
            meters: Vec::new(),
            house_bonuses: Vec::new(),
            house_needs: 0,
            has_auto: false,
            events: Vec::new(),
            events_by_name: BTreeMap::new(),
            thresholds: Vec::new(),
            warnings: Vec::new(),
            lints: Vec::new(),
            culprits: OnceLock::new(),
            needs: OnceLock::new(),
            survey: source::Survey::default(),
            #[cfg(feature = "tools")]
            with_probes: OnceLock::new(),
            prints: Vec::new(),
            fingerprint: 0,
        })
    }

    pub fn thresholds_of(&self, type_id: &str) -> &[i64] {
        let index = self.types.index(type_id);
        index.map_or(&[], |index| &self.thresholds[index])
    }

    /// Sorts by pack, file and line, drops repeats, and quotes each line.
    fn in_reading_order(&self, mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
        problems.sort_by_cached_key(|problem| {
            let at = problem.location.as_deref().cloned().unwrap_or_default();
            (self.packs.place(&at.pack), at.file, at.line)
        });
        problems.dedup();
        problems
            .into_iter()
            .map(|problem| self.packs.quote(problem))
            .collect()
    }
}

/// The VM itself has failed, as it may when a host sets the memory limit too low.
fn vm_error(error: mlua::Error) -> Error {
    raised(error).into()
}
