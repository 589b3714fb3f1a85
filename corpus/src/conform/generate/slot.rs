//! Generated slots. Each change has one verdict whatever the slot, so the plan gives it.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_fuzz::generate::least_node;
use savecheck_fuzz::generate::slot::{SoundSlot, shared_path};
use savecheck_fuzz::reference::slot::lumps::{self, LUMPS, MANIFEST, README};
use savecheck_fuzz::reference::table::RSAV;

use super::Draft;
use super::reload::ContainerFault;
use crate::conform::case::{Expect, Layer};
use crate::conform::folder::Folder;
use crate::conform::verdict::{self, Verdict};

pub(super) fn slot(u: &mut Unstructured<'_>, has_fault: bool) -> Result<Draft> {
    let fault = has_fault
        .then(|| u.arbitrary::<(Fault, u8)>())
        .transpose()?;
    let rotation = (shared_path(u)?, usize::from(u.arbitrary::<u8>()?));
    let upper_case: Option<u8> = u.arbitrary()?;
    let SoundSlot(mut slot) = u.arbitrary()?;

    // Any order is sound, since the merge moves `achievements` to where nothing is lost.
    let shared = match rotation.0 {
        "" => Some(&mut slot.save),
        path => slot.save.first_mut(path),
    };
    if let Some(node) = shared.filter(|node| !node.children.is_empty()) {
        let by = rotation.1 % node.children.len();
        node.children.rotate_left(by);
    }

    let mut folder = Folder(slot.write());
    let mut broken = None;
    if let Some((fault, choice)) = fault {
        (folder, broken) = fault.plant(folder, choice);
    }
    if let Some(choice) = upper_case {
        let name = pick(&folder, choice, |_| true);
        folder = folder.renamed(&name, &name.to_ascii_uppercase());
    }
    Ok(Draft {
        data: folder.into(),
        verdict: Verdict {
            expect: if broken.is_some() {
                Expect::Reject
            } else {
                Expect::Accept
            },
            rules: Vec::from_iter(broken.and_then(|broken| broken.rule).map(String::from)),
        },
        layer: Layer::Structure,
        fault: broken.map(|broken| broken.about),
    })
}

/// The name of one of the files that pass a test. Every slot has a share, a manifest and fix bits.
fn pick(folder: &Folder, choice: u8, is_fit: impl Fn(&str) -> bool) -> String {
    let names: Vec<_> = folder.0.keys().filter(|name| is_fit(name)).collect();
    names[usize::from(choice) % names.len()].clone()
}

#[derive(Arbitrary)]
enum Fault {
    Flip { at: u16, bit: u8 },
    Longer,
    Size,
    Deleted,
    Unlisted,
    Gone,
    ListedTwice,
    Version(u8),
    Misplaced { section: u8 },
    Container(ContainerFault),
}

/// An error that has been planted.
#[derive(Clone, Copy)]
struct Broken {
    rule: Option<&'static str>,
    about: &'static str,
}

impl Fault {
    /// `choice` picks the lump.
    fn plant(self, folder: Folder, choice: u8) -> (Folder, Option<Broken>) {
        let is_listed = |name: &str| name != README && name != MANIFEST;
        let is_known = |name: &str| is_listed(name) && lumps::kind(name).is_some();
        let is_share = |name: &str| lumps::kind(name).is_some_and(|lump| lump.is_share());
        let listed = &pick(&folder, choice, is_listed);
        let bytes = folder.bytes(listed);
        let (folder, rule, about) = match self {
            Self::Flip { at, bit } => {
                let name = &pick(&folder, choice, |name| name == MANIFEST || is_known(name));
                let mut bytes = folder.bytes(name);
                let at = usize::from(at) % bytes.len();
                bytes[at] ^= 1 << (bit % 8);
                if name == MANIFEST {
                    (
                        folder.with(name, bytes),
                        "slot/bad-manifest",
                        "One bit of the manifest is flipped.",
                    )
                } else {
                    (
                        folder.with(name, bytes),
                        "slot/changed-lump",
                        "One bit of a lump is flipped.",
                    )
                }
            }
            Self::Longer => {
                let longer = [bytes, vec![0]].concat();
                (
                    folder.with(listed, longer),
                    "slot/changed-lump",
                    "A byte is added to a lump.",
                )
            }
            Self::Size => {
                let size = bytes.len() as i64 + 1;
                let folder =
                    folder.with_entry(listed, |entry| entry.ensure("size").value = size.into());
                (folder, "slot/changed-lump", "A listed size is wrong.")
            }
            Self::Deleted => (
                folder.without(listed),
                "slot/missing-lump",
                "A listed lump is deleted.",
            ),
            Self::Unlisted => {
                let name = &pick(&folder, choice, is_known);
                (
                    folder.unlisted(name),
                    "slot/unlisted-lump",
                    "A lump is not listed.",
                )
            }
            Self::Gone => {
                let is_required = |name: &str| {
                    LUMPS
                        .iter()
                        .any(|lump| lump.is_required && lump.name == name)
                };
                let name = &pick(&folder, choice, |name| is_listed(name) && is_required(name));
                let about = "A required lump is neither there nor listed.";
                (
                    folder.without(name).unlisted(name),
                    "slot/missing-lump",
                    about,
                )
            }
            Self::ListedTwice => (
                folder.listing(listed, &bytes),
                "slot/bad-manifest",
                "A lump is listed twice.",
            ),
            Self::Version(more) => {
                let version = 2 + i64::from(more);
                let folder =
                    folder.with_manifest(|root| root.ensure("version").value = version.into());
                (folder, "slot/newer-version", "Its version is above 1.")
            }
            Self::Misplaced { section } => {
                let name = &pick(&folder, choice, is_share);
                let sections = RSAV.children(RSAV.root());
                let foreign: Vec<_> = sections
                    .filter(|row| !row.is_shared && row.lump != name)
                    .collect();
                let node = least_node(&RSAV, foreign[usize::from(section) % foreign.len()]);
                let folder = folder.with_share(name, |root| root.children.push(node));
                (
                    folder,
                    "schema/misplaced-node",
                    "A share has another's section.",
                )
            }
            Self::Container(fault) => {
                let name = &pick(&folder, choice, is_share);
                let (bytes, _) = fault.plant(&folder.bytes(name));
                // A change that leaves the share readable could break any rule, or none.
                if verdict::of_reload(&bytes).expect != Expect::Reject {
                    return (folder, None);
                }
                let about = "A share is no sound RELOAD document, and the manifest is true.";
                return (
                    folder.with(name, bytes).resealed(),
                    Some(Broken { rule: None, about }),
                );
            }
        };
        let rule = Some(rule);
        (folder, Some(Broken { rule, about }))
    }
}
