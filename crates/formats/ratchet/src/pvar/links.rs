//! Keeping the indices in PVars right while objects come and go.

use mapwright_core::{Finding, Outcome, Result};

use super::Pvars;
use super::store::{Link, unknown_layout};
use super::variable::patch;
use crate::Project;
use crate::index::Item;
use crate::kinds::{GAMES, Kind};
use crate::roles::MULTIPLAYER_CONFIG;
use crate::unity::Id;

#[derive(Clone)]
struct Bookmark {
    holder: Id,
    link: Link,
    /// The index that its target had.
    number: i32,
}

/// What every link pointed at before a change.
pub(crate) struct Bookmarks {
    links: Vec<Bookmark>,
    spawn_tables: Vec<Vec<(usize, i32)>>,
}

fn bookmarks<'a>(project: &'a Project, items: &'a [Item]) -> impl Iterator<Item = Bookmark> + 'a {
    items.iter().filter(|item| item.kind.has_pvars()).flat_map(move |&item| {
        let links = Pvars::of(project, item).links().into_iter().filter(|link| link.target != 0);
        links.map(move |link| Bookmark {
            holder: item.id,
            number: project.index.number(link.kind, item.game, link.target),
            link,
        })
    })
}

impl Bookmarks {
    pub fn of(project: &Project) -> Self {
        Self {
            links: bookmarks(project, &project.index.items).collect(),
            spawn_tables: GAMES.iter().map(|game| project.spawn_table(game.0)).collect(),
        }
    }

    /// Adds the links of copies of `items`, whose ids `map` gives.
    pub fn add_copies(&mut self, source: &Project, items: &[Item], map: impl Fn(Id) -> Id) {
        self.links.extend(bookmarks(source, items).map(|Bookmark { holder, link, number }| Bookmark {
            holder: map(holder),
            link: Link { target: map(link.target), ..link },
            number,
        }));
    }

    /// Rewrites the indices of the targets that have moved, and no other byte.
    pub fn restore(self, project: &mut Project, outcome: &mut Outcome) -> Result<()> {
        for Bookmark { holder, link, number: old } in self.links {
            let Some(holder) = project.index.get(holder) else { continue };
            let number = project.index.number(link.kind, holder.game, link.target);
            match link.offset {
                _ if number == old => continue,
                Some(offset) => patch_words(project, holder.id, &[(offset, number)])?,
                None => outcome.findings.push(unknown_layout(holder)),
            }
            if number < 0 {
                let message = format!("`{}` has lost its target", link.name);
                outcome.findings.push(Finding::warning("ratchet/link-cleared", message).at(holder.address()));
            }
        }
        for (&(game, _), old) in GAMES.iter().zip(self.spawn_tables) {
            let table = project.spawn_table(game);
            let is_config = |moby: &Item| moby.game == game && project.class(*moby) == MULTIPLAYER_CONFIG;
            let mobys = project.index.items.iter().copied().filter(|item| item.kind == Kind::Moby && table != old);
            for config in mobys.filter(is_config).collect::<Vec<_>>() {
                patch_words(project, config.id, &table)?;
            }
        }
        Ok(())
    }
}

fn patch_words(project: &mut Project, id: Id, words: &[(usize, i32)]) -> Result<()> {
    let mut bytes = project.file.get(id, "PVars").bytes();
    words.iter().for_each(|&(offset, word)| patch(&mut bytes, offset, &word.to_le_bytes()));
    project.put_pvar_bytes(id, &bytes)
}
