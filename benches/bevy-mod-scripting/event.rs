//! The event benchmark's work under bevy_mod_scripting, at its fastest: one static script, events
//! sent in batches, components passed as references so that the script looks nothing up, and plain
//! arguments in place of an event table. It has no budgets and no rollback.

#[path = "../event/workload.rs"]
mod workload;

use std::any::TypeId;
use std::sync::{Arc, Mutex};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_mod_scripting::bindings::ReflectReference;
use bevy_mod_scripting::prelude::*;
use bevy_reflect::Reflect;

use workload::{Binding, MAX_HP, rank};

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Unit {
    hp: i64,
    max_hp: i64,
    rank: u32,
}

callback_labels!(DamageDealt => "on_damage_dealt");

fn script(with_state: bool) -> String {
    let keep = if with_state {
        "amount = (totals[id] or 0) + amount totals[id] = amount"
    } else {
        ""
    };
    format!(
        "local totals = {{}}
         function on_damage_dealt(id, attacker, victim, lost)
           local amount = lost + attacker.rank
           {keep}
           if victim.hp * 4 <= victim.max_hp then heal(id, amount) end
         end"
    )
}

fn binding(units: usize, with_state: bool) -> Binding {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), BMSPlugin))
        .register_type::<Unit>();
    let commands = Arc::new(Mutex::new(Vec::new()));
    let issued = commands.clone();
    NamespaceBuilder::<GlobalNamespace>::new_unregistered(app.world_mut())
        .register("heal", move |unit: usize, amount: i64| {
            issued.lock().unwrap().push((unit, amount))
        });
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let asset = ScriptAsset::new(script(with_state)).with_language(Language::Lua);
    let handle = world.resource_mut::<Assets<ScriptAsset>>().add(asset);
    world
        .commands()
        .queue(AttachScript::<LuaScriptingPlugin>::new(
            ScriptAttachment::StaticScript(handle),
        ));
    world.flush();
    let spawn = |unit| {
        world
            .spawn(Unit {
                hp: MAX_HP,
                max_hp: MAX_HP,
                rank: rank(unit),
            })
            .id()
    };
    let entities: Vec<_> = (0..units).map(spawn).collect();
    let component = world.register_component::<Unit>();
    let handler: bevy_ecs::system::SystemId =
        world.register_system(event_handler::<DamageDealt, LuaScriptingPlugin>);
    (0..10).for_each(|_| app.update());

    Box::new(move |hits, heals| {
        let reference = |unit: usize| {
            ScriptValue::Reference(ReflectReference::new_component_ref_by_id(
                entities[unit],
                component,
                TypeId::of::<Unit>(),
            ))
        };
        let world = app.world_mut();
        let mut rest = hits;
        while !rest.is_empty() {
            // A batch ends before a victim is hit again, since its health is read when the batch runs.
            let mut victims = std::collections::HashSet::new();
            let length = rest
                .iter()
                .take_while(|hit| victims.insert(hit.victim))
                .count();
            for hit in &rest[..length] {
                world.get_mut::<Unit>(entities[hit.victim]).unwrap().hp = hit.hp;
                let args = vec![
                    ScriptValue::Integer(hit.attacker as i64),
                    reference(hit.attacker),
                    reference(hit.victim),
                    ScriptValue::Integer(hit.lost),
                ];
                world.write_message(ScriptCallbackMessage::new_for_all_scripts(
                    DamageDealt,
                    args,
                ));
            }
            world.run_system(handler).unwrap();
            world
                .resource_mut::<Messages<ScriptCallbackMessage>>()
                .update();
            rest = &rest[length..];
        }
        commands
            .lock()
            .unwrap()
            .drain(..)
            .for_each(|(unit, amount)| heals.record(unit, amount));
    })
}

fn main() {
    for with_state in [false, true] {
        for units in workload::SIZES {
            let times = workload::race(units, with_state, &mut [binding(units, with_state)]);
            println!("{units}\t{with_state}\tbevy_mod_scripting\t{:.0}", times[0]);
        }
    }
}
