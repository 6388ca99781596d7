/** A rules file whose constructor holds these statements. */
export function rules(name, statements = "", base = "ModuleRules") {
  return `using UnrealBuildTool;\npublic class ${name} : ${base}\n{\n  public ${name}(ReadOnlyTargetRules Target) : base(Target)\n  {\n    ${statements}\n  }\n}\n`;
}

/** The files of a module that depends on others. */
export function module(folder, ...dependencies) {
  const name = folder.split("/").at(-1);
  const list = dependencies.map((each) => `"${each}"`).join(", ");
  return {
    [`${folder}/${name}.Build.cs`]: rules(name, `PublicDependencyModuleNames.AddRange(new string[] { ${list} });`),
    [`${folder}/Private/Main.cpp`]: "// code\n",
  };
}
