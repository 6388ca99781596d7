import { alembic } from "../frameworks/alembic";
import { celery } from "../frameworks/celery";
import { click } from "../frameworks/click/framework";
import { django } from "../frameworks/django/framework";
import { fastapi } from "../frameworks/fastapi/framework";
import { flask } from "../frameworks/flask/framework";
import { hydra } from "../frameworks/hydra";
import { pytestConventions } from "../frameworks/pytest/framework";
import { pythonDiscovery } from "../frameworks/python-discovery";
import { pythonModels } from "../frameworks/python-models";
import { pythonClients } from "../frameworks/python-web/clients";
import { sqlalchemy } from "../frameworks/sqlalchemy";
import type { Ecosystem } from "../graph/plugins";
import type { PythonFacts } from "../languages/python/facts";
import type { PythonFile } from "../languages/python/file";
import { python } from "../languages/python/language";
import { djangoRunner } from "../runners/django/runner";
import { pytest } from "../runners/pytest/runner";

const ecosystem: Ecosystem<PythonFacts, PythonFile> = {
  language: python,
  frameworks: [
    pytestConventions,
    pythonClients,
    fastapi,
    flask,
    django,
    click,
    celery,
    sqlalchemy,
    alembic,
    hydra,
    pythonDiscovery,
    pythonModels,
  ],
  runners: [pytest, djangoRunner],
};

export default (): Ecosystem => ecosystem;
