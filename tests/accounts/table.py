"""What each person gets from each route and method, on the records of `furnish`."""

from typing import NamedTuple

from tests.accounts.bodies import BODIES

ROLES = ["officer", "supervisor", "coordinator", "administrator", "auditor"]
PEOPLE = [*ROLES, "nobody"]

# "in" is a redirect to the sign-in page. What is out of a person's sight is 404.
TABLE = """
                                                                         off sup coo adm aud nobody
GET   /                                                       -          302 302 302 302 302 in
GET   /healthz                                                -          200 200 200 200 200 200
GET   /sign-in/                                               -          302 302 302 302 302 200
POST  /sign-in/                                               -          302 302 302 302 302 200
GET   /sign-out/                                              -          200 200 200 200 200 in
POST  /sign-out/                                              -          in  in  in  in  in  in
GET   /disabled/                                              -          200 200 200 200 200 200
GET   /password/                                              -          200 200 200 200 200 in
POST  /password/                                              password   302 302 302 302 302 in
GET   /settings/                                              -          403 403 403 200 403 in
POST  /settings/                                              settings   403 403 403 302 403 in
GET   /letter-templates/                                      -          403 403 403 200 403 in
GET   /letter-templates/{template}/                           -          403 403 403 200 403 in
POST  /letter-templates/{template}/                           wording    403 403 403 302 403 in
GET   /notices/                                               -          200 200 200 200 200 in
POST  /notices/                                               -          302 302 302 302 302 in
GET   /notices/digest/                                        -          200 200 200 200 200 in
POST  /notices/digest/                                        email      302 302 302 302 302 in
POST  /notices/{notice}/                                      -          302 302 302 302 302 in
POST  /notices/{their_notice}/                                -          404 404 404 404 404 in
GET   /scorecards/                                            -          200 200 200 200 200 in
GET   /scorecards/prone/                                      -          200 200 200 200 200 in
GET   /reports/                                               -          403 200 403 403 200 in
GET   /reports/board/                                         -          403 200 403 403 200 in
GET   /reports/volumes/by-month.svg                           -          403 200 403 403 200 in
GET   /reports/overrides/by-supervisor.csv                    -          403 200 403 403 200 in
GET   /reports/wards/                                         -          403 403 200 403 200 in
GET   /reports/wards/by-ward.csv                              -          403 403 200 403 200 in
GET   /search/?search=result                                  -          200 200 403 403 200 in
GET   /practitioners/                                         -          200 200 403 403 200 in
GET   /practitioners/add/                                     -          200 200 403 403 403 in
POST  /practitioners/add/                                     entry      302 302 403 403 403 in
GET   /practitioners/{doctor}/                                -          200 200 403 403 200 in
GET   /practitioners/{doctor}/rescore/                        -          204 204 404 404 204 in
GET   /practitioners/{doctor}/course.svg                      -          200 200 403 403 200 in
GET   /practitioners/{doctor}/past-score/?day={today}         -          200 200 403 403 200 in
GET   /practitioners/{doctor}/edit/                           -          200 200 403 403 403 in
POST  /practitioners/{doctor}/edit/                           entry      302 302 403 403 403 in
GET   /practitioners/{doctor}/merge/                          -          200 200 403 403 403 in
GET   /practitioners/{doctor}/merge/{other}/                  -          200 200 403 403 403 in
POST  /practitioners/{doctor}/merge/{other}/                  reason     302 302 403 403 403 in
GET   /practitioners/{duplicate}/unmerge/                     -          200 200 403 403 403 in
POST  /practitioners/{duplicate}/unmerge/                     reason     302 302 403 403 403 in
GET   /practitioners/{doctor}/conflict/                       -          200 200 403 403 403 in
POST  /practitioners/{doctor}/conflict/                       reason     302 302 403 403 403 in
GET   /conflicts/                                             -          200 200 403 403 200 in
GET   /conflicts/{conflict}/lift/                             -          403 200 403 403 403 in
POST  /conflicts/{conflict}/lift/                             reason     403 302 403 403 403 in
GET   /complaints/                                            -          200 200 403 403 200 in
GET   /complaints/urgent/                                     -          200 200 403 403 200 in
GET   /complaints/mine/                                       -          200 200 403 403 404 in
GET   /complaints/lodge/                                      -          200 200 403 403 403 in
POST  /complaints/lodge/                                      lodging    302 302 403 403 403 in
POST  /complaints/lodge/draft/                                -          403 403 403 403 403 403
GET   /complaints/lodge/matches/                              -          200 200 403 403 403 in
POST  /complaints/lodge/matches/                              -          200 200 403 403 403 in
GET   /complaints/lodge/duplicates/                           -          200 200 403 403 403 in
POST  /complaints/lodge/duplicates/                           -          200 200 403 403 403 in
GET   /complaints/{case}/                                     -          200 200 403 403 200 in
GET   /complaints/{restricted}/                               -          404 200 403 403 200 in
GET   /complaints/{case}/edit/                                -          200 200 403 403 403 in
POST  /complaints/{case}/edit/                                details    302 302 403 403 403 in
GET   /complaints/{case}/screen/                              -          200 200 403 403 403 in
POST  /complaints/{case}/screen/                              screen     302 302 403 403 403 in
GET   /complaints/{case}/restrict/                            -          200 200 403 403 403 in
POST  /complaints/{case}/restrict/                            -          302 302 403 403 403 in
GET   /complaints/{case}/take/                                -          200 200 403 403 403 in
POST  /complaints/{case}/take/                                -          302 302 403 403 403 in
GET   /complaints/{case}/move/                                -          200 200 403 403 403 in
POST  /complaints/{case}/move/                                move       302 302 403 403 403 in
GET   /complaints/{case}/close/                               -          200 200 403 403 403 in
POST  /complaints/{case}/close/                               outcomes   302 302 403 403 403 in
GET   /complaints/{case}/note/                                -          200 200 403 403 403 in
POST  /complaints/{case}/note/                                note       302 302 403 403 403 in
GET   /complaints/{case}/reply/                               -          200 200 403 403 403 in
POST  /complaints/{case}/reply/                               reply      302 302 403 403 403 in
GET   /complaints/{case}/acknowledge/                         -          200 200 403 403 403 in
POST  /complaints/{case}/acknowledge/                         told       302 302 403 403 403 in
GET   /complaints/{case}/pause/                               -          200 200 403 403 403 in
POST  /complaints/{case}/pause/                               reason     302 302 403 403 403 in
GET   /complaints/{case}/extend/                              -          200 200 403 403 403 in
POST  /complaints/{case}/extend/                              extension  302 302 403 403 403 in
GET   /complaints/{case}/link/                                -          200 200 403 403 403 in
POST  /complaints/{case}/link/                                link       302 302 403 403 403 in
GET   /complaints/{case}/unlink/                              -          200 200 403 403 403 in
POST  /complaints/{case}/unlink/                              unlink     302 302 403 403 403 in
GET   /complaints/{case}/assign/                              -          403 200 403 403 403 in
POST  /complaints/{case}/assign/                              assignee   403 302 403 403 403 in
GET   /complaints/{case}/access/                              -          403 200 403 403 403 in
POST  /complaints/{case}/access/                              access     403 302 403 403 403 in
GET   /complaints/{paused}/release/                           -          200 200 403 403 403 in
POST  /complaints/{paused}/release/                           -          200 200 403 403 403 in
GET   /complaints/{paused}/resume/                            -          200 200 403 403 403 in
POST  /complaints/{paused}/resume/                            -          302 302 403 403 403 in
GET   /complaints/{closed}/reopen/                            -          200 200 403 403 403 in
POST  /complaints/{closed}/reopen/                            reason     302 302 403 403 403 in
GET   /complaints/{paused}/take/                              -          200 200 403 403 403 in
POST  /complaints/{paused}/take/                              -          200 200 403 403 403 in
GET   /complaints/{paused}/screen/                            -          200 200 403 403 403 in
POST  /complaints/{paused}/screen/                            no_concern 403 302 403 403 403 in
GET   /complaints/{case}/respondents/{respondent}/            -          200 200 403 403 403 in
POST  /complaints/{case}/respondents/{respondent}/            issue      302 302 403 403 403 in
GET   /complaints/{case}/respondents/{respondent}/exclude/    -          403 200 403 403 403 in
POST  /complaints/{case}/respondents/{respondent}/exclude/    ground     403 302 403 403 403 in
GET   /complaints/{paused}/respondents/{excluded}/restore/    -          403 200 403 403 403 in
POST  /complaints/{paused}/respondents/{excluded}/restore/    reason     403 302 403 403 403 in
GET   /complaints/{case}/add/                                 -          200 200 403 403 403 in
GET   /complaints/{case}/add/{other}/                         -          200 200 403 403 403 in
POST  /complaints/{case}/add/{other}/                         issue      302 302 403 403 403 in
GET   /complaints/{case}/identify/                            -          200 200 403 403 403 in
GET   /complaints/{case}/identify/{other}/                    -          200 200 403 403 403 in
POST  /complaints/{case}/identify/{other}/                    -          302 302 403 403 403 in
GET   /complaints/{case}/letters/acknowledgement/             -          200 200 403 403 403 in
POST  /complaints/{case}/letters/acknowledgement/             issuing    302 302 403 403 403 in
GET   /complaints/{case}/letters/notice/{respondent}/         -          200 200 403 403 403 in
POST  /complaints/{case}/letters/notice/{respondent}/         issuing    302 302 403 403 403 in
GET   /attachments/{file}/                                    -          200 200 403 403 200 in
GET   /letters/{letter}/                                      -          200 200 403 403 200 in
POST  /letters/{letter}/                                      posting    302 302 403 403 403 in
GET   /letters/{letter}/pdf/                                  -          200 200 403 403 200 in
POST  /letters/{letter}/email/                                -          302 302 403 403 403 in
GET   /letters/{letter}/progress/                             -          204 204 403 403 204 in
GET   /episodes/                                              -          403 403 200 403 200 in
GET   /episodes/{stay}/                                       -          403 403 200 403 200 in
GET   /episodes/add/                                          -          403 403 200 403 403 in
POST  /episodes/add/                                          stay       403 403 302 403 403 in
GET   /episodes/{stay}/edit/                                  -          403 403 200 403 403 in
POST  /episodes/{stay}/edit/                                  stay       403 403 302 403 403 in
GET   /episodes/{stay}/discharge/                             -          403 403 200 403 403 in
POST  /episodes/{stay}/discharge/                             discharge  403 403 302 403 403 in
POST  /episodes/{stay}/judgement/                             judgement  403 403 302 403 403 in
GET   /episodes/{stay}/values/sex/                            -          403 403 200 403 403 in
POST  /episodes/{stay}/values/sex/                            sex        403 403 302 403 403 in
GET   /wards/                                                 -          403 403 200 403 200 in
GET   /episodes/{stay}/rescore/                               -          404 404 204 404 204 in
GET   /queues/                                                -          200 200 200 403 200 in
GET   /queues/letter/                                         -          200 200 404 403 200 in
GET   /queues/follow_up/                                      -          404 404 200 403 200 in
GET   /queues/may-cross/                                      -          200 200 200 403 200 in
GET   /flags/{flag}/                                          -          200 200 404 403 200 in
POST  /flags/{flag}/                                          decision   403 302 404 403 403 in
GET   /flags/{follow_up}/                                     -          404 404 200 403 200 in
POST  /flags/{follow_up}/                                     decision   404 404 302 403 403 in
GET   /practitioners/{stated}/statement/                      -          200 200 403 403 403 in
POST  /practitioners/{stated}/statement/                      -          302 302 403 403 403 in
POST  /practitioners/{stated}/statement/                      vouching   403 302 403 403 403 in
GET   /statements/{statement}/pdf/                            -          200 200 403 403 200 in
GET   /practitioners/{doctor}/dispute/                        -          200 200 403 403 403 in
POST  /practitioners/{doctor}/dispute/                        dispute    302 302 403 403 403 in
GET   /disputes/                                              -          200 200 403 403 200 in
GET   /disputes/{dispute}/                                    -          200 200 403 403 200 in
POST  /disputes/{dispute}/                                    answer     403 302 403 403 403 in
GET   /complaints/{case}/trace/                               -          200 200 403 403 200 in
GET   /api/v1/statements/                                     -          200 200 403 403 200 401
POST  /api/v1/statements/                                     stated     200 200 403 403 403 401
GET   /api/v1/statements/readiness/?practitioner=D1           -          200 200 403 403 403 401
POST  /api/v1/statements/confirmations/                       vouched    403 200 403 403 403 401
GET   /api/v1/statements/{statement}/                         -          200 200 403 403 200 401
GET   /api/v1/statements/{statement}/pdf/                     -          200 200 403 403 200 401
GET   /api/v1/disputes/                                       -          200 200 403 403 200 401
POST  /api/v1/disputes/                                       disputed   201 201 403 403 403 401
GET   /api/v1/disputes/{dispute}/                             -          200 200 403 403 200 401
POST  /api/v1/disputes/{dispute}/answer/                      answer     403 200 403 403 403 401
GET   /api/v1/traces/?complaint=C1                            -          200 200 403 403 200 401
GET   /queues/letter/accept/                                  -          403 200 403 403 403 in
POST  /queues/letter/accept/                                  ticked     403 302 403 403 403 in
POST  /flags/{flag}/claim/                                    -          403 302 404 403 403 in
POST  /flags/{follow_up}/claim/                               -          404 404 302 403 403 in
GET   /flags/{flag}/next/                                     -          302 302 404 403 302 in
GET   /batches/{batch}/                                       -          403 200 403 403 403 in
POST  /batches/{batch}/                                       posting    403 302 403 403 403 in
GET   /batches/{batch}/letters/                               -          403 200 403 403 403 in
GET   /interventions/                                         -          200 200 200 403 200 in
GET   /interventions/corrected/                               -          200 200 404 403 200 in
GET   /interventions/{referral}/                              -          200 200 404 403 200 in
GET   /interventions/{warning}/letter/                        -          200 200 403 403 403 in
POST  /interventions/{warning}/letter/                        approving  403 302 403 403 403 in
GET   /interventions/{referral}/pack/                         -          200 200 403 403 200 in
GET   /interventions/{warning}/steps/note/                    -          200 200 404 403 403 in
POST  /interventions/{warning}/steps/note/                    note       302 302 404 403 403 in
GET   /interventions/{warning}/steps/cancel/                  -          403 200 404 403 403 in
POST  /interventions/{warning}/steps/cancel/                  note       403 302 404 403 403 in
GET   /intervention-files/{step_file}/                        -          200 200 404 403 200 in
GET   /intervention-letters/{missive}/                        -          200 200 403 403 200 in
POST  /intervention-letters/{missive}/                        posting    302 302 403 403 403 in
GET   /intervention-letters/{missive}/pdf/                    -          200 200 403 403 200 in
POST  /intervention-letters/{missive}/email/                  -          302 302 403 403 403 in
GET   /intervention-letters/{missive}/progress/               -          204 204 403 403 204 in
GET   /audit/                                                 -          403 403 403 403 200 in
GET   /api/v1/settings/                                       -          200 200 200 200 200 401
PATCH /api/v1/settings/                                       name       403 403 403 200 403 401
GET   /api/v1/letter-templates/                               -          403 403 403 200 200 401
GET   /api/v1/letter-templates/notice/                        -          403 403 403 200 200 401
PATCH /api/v1/letter-templates/notice/                        wording    403 403 403 200 403 401
POST  /api/v1/letter-templates/notice/preview/                wording    403 403 403 200 403 401
POST  /api/v1/letter-templates/notice/preview/pdf/            wording    403 403 403 200 403 401
GET   /api/v1/notices/                                        -          200 200 200 200 200 401
POST  /api/v1/notices/read/                                   -          204 204 204 204 204 401
POST  /api/v1/notices/{notice}/read/                          -          204 204 204 204 204 401
POST  /api/v1/notices/{their_notice}/read/                    -          404 404 404 404 404 401
GET   /api/v1/notices/digest/                                 -          200 200 200 200 200 401
PATCH /api/v1/notices/digest/                                 email      200 200 200 200 200 401
GET   /api/v1/search/?search=result                           -          200 200 403 403 200 401
GET   /api/v1/search/?search=D1                               -          200 200 403 403 200 401
GET   /api/v1/duplicates/?received={today}&practitioner=D1    -          200 200 403 403 403 401
GET   /api/v1/practitioners/                                  -          200 200 403 403 200 401
POST  /api/v1/practitioners/                                  entry      201 201 403 403 403 401
GET   /api/v1/practitioners/D1/                               -          200 200 403 403 200 401
PATCH /api/v1/practitioners/D1/                               sex        200 200 403 403 403 401
GET   /api/v1/practitioners/D1/scores/                        -          200 200 403 403 200 401
GET   /api/v1/explanations/D1/                                -          200 200 403 403 200 401
GET   /api/v1/past-scores/D1/?day={today}                     -          200 200 403 403 200 401
GET   /api/v1/may-cross/                                      -          200 200 200 403 200 401
GET   /api/v1/merges/                                         -          200 200 403 403 200 401
POST  /api/v1/merges/                                         merge      201 201 403 403 403 401
POST  /api/v1/merges/undo/                                    unmerge    200 200 403 403 403 401
GET   /api/v1/conflicts/                                      -          200 200 403 403 200 401
POST  /api/v1/conflicts/                                      conflict   201 201 403 403 403 401
POST  /api/v1/conflicts/{conflict}/lift/                      reason     403 204 403 403 403 401
GET   /api/v1/complaints/                                     -          200 200 403 403 200 401
POST  /api/v1/complaints/                                     complaint  201 201 403 403 403 401
GET   /api/v1/complaints/C1/                                  -          200 200 403 403 200 401
GET   /api/v1/complaints/C5/                                  -          404 200 403 403 200 401
PATCH /api/v1/complaints/C5/                                  summary    404 200 403 403 403 401
PATCH /api/v1/complaints/C1/                                  summary    200 200 403 403 403 401
PATCH /api/v1/complaints/C1/                                  exclusion  403 200 403 403 403 401
PATCH /api/v1/complaints/C1/                                  handover   403 200 403 403 403 401
GET   /api/v1/complaints/C1/timeline/                         -          200 200 403 403 200 401
POST  /api/v1/complaints/C1/timeline/                         note       201 201 403 403 403 401
POST  /api/v1/complaints/C1/replies/                          reply      201 201 403 403 403 401
POST  /api/v1/complaints/C1/status/                           move       200 200 403 403 403 401
GET   /api/v1/complaints/C1/clocks/                           -          200 200 403 403 200 401
GET   /api/v1/complaints/C1/scores/                           -          200 200 403 403 200 401
POST  /api/v1/complaints/C1/clocks/                           pause      200 200 403 403 403 401
GET   /api/v1/complaints/C1/links/                            -          200 200 403 403 200 401
POST  /api/v1/complaints/C1/links/                            link       204 204 403 403 403 401
POST  /api/v1/complaints/C1/identify/                         identity   200 200 403 403 403 401
GET   /api/v1/attachments/{file}/                             -          200 200 403 403 200 401
GET   /api/v1/letters/                                        -          200 200 403 403 200 401
POST  /api/v1/letters/                                        letter     201 201 403 403 403 401
POST  /api/v1/letters/draft/                                  letter     200 200 403 403 403 401
POST  /api/v1/letters/preview/                                letter     200 200 403 403 403 401
GET   /api/v1/letters/{letter}/                               -          200 200 403 403 200 401
GET   /api/v1/letters/{letter}/pdf/                           -          200 200 403 403 200 401
POST  /api/v1/letters/{letter}/email/                         -          202 202 403 403 403 401
POST  /api/v1/letters/{letter}/posted/                        posting    200 200 403 403 403 401
POST  /api/v1/letters/{letter}/withdraw/                      reason     200 200 403 403 403 401
GET   /api/v1/episodes/                                       -          403 403 200 403 200 401
POST  /api/v1/episodes/                                       admission  403 403 201 403 403 401
GET   /api/v1/episodes/E1/                                    -          403 403 200 403 200 401
PATCH /api/v1/episodes/E1/                                    sex        403 403 200 403 403 401
GET   /api/v1/ward-list/                                      -          403 403 200 403 200 401
GET   /api/v1/ward-list/E1/                                   -          403 403 200 403 200 401
GET   /api/v1/episodes/E1/scores/                             -          403 403 200 403 200 401
GET   /api/v1/flags/                                          -          200 200 200 403 200 401
GET   /api/v1/flags/{flag}/                                   -          200 200 404 403 200 401
GET   /api/v1/flags/{follow_up}/                              -          404 404 200 403 200 401
POST  /api/v1/flags/{flag}/decisions/                         decision   403 201 404 403 403 401
POST  /api/v1/flags/{follow_up}/decisions/                    decision   404 404 201 403 403 401
GET   /api/v1/queues/                                         -          200 200 200 403 200 401
POST  /api/v1/flags/{flag}/claim/                             -          403 200 404 403 403 401
POST  /api/v1/batches/                                        batch      403 202 403 403 403 401
GET   /api/v1/batches/{batch}/                                -          403 200 403 403 403 401
GET   /api/v1/batches/{batch}/letters/                        -          403 200 403 403 403 401
POST  /api/v1/batches/{batch}/posted/                         posting    403 200 403 403 403 401
GET   /api/v1/interventions/                                  -          200 200 200 403 200 401
GET   /api/v1/interventions/{referral}/                       -          200 200 404 403 200 401
POST  /api/v1/interventions/{warning}/steps/                  cancelling 403 201 404 403 403 401
GET   /api/v1/interventions/{referral}/pack/                  -          200 200 403 403 200 401
GET   /api/v1/interventions/{warning}/letter/                 -          200 200 403 403 403 401
PATCH /api/v1/interventions/{warning}/letter/                 draft      200 200 403 403 403 401
POST  /api/v1/interventions/{warning}/letter/                 draft      403 201 403 403 403 401
POST  /api/v1/interventions/{warning}/letter/preview/         wording    200 200 403 403 403 401
GET   /api/v1/intervention-files/{step_file}/                 -          200 200 404 403 200 401
GET   /api/v1/intervention-letters/{missive}/                 -          200 200 403 403 200 401
GET   /api/v1/intervention-letters/{missive}/pdf/             -          200 200 403 403 200 401
POST  /api/v1/intervention-letters/{missive}/email/           -          202 202 403 403 403 401
POST  /api/v1/intervention-letters/{missive}/posted/          posting    200 200 403 403 403 401
POST  /api/v1/intervention-letters/{missive}/withdraw/        reason     200 200 403 403 403 401
GET   /api/v1/scorecards/                                     -          200 200 200 200 200 401
GET   /api/v1/scorecards/prone/                               -          200 200 200 200 200 401
GET   /api/v1/reports/board/                                  -          403 200 403 403 200 401
GET   /api/v1/reports/wards/                                  -          403 403 200 403 200 401
GET   /api/v1/audit/                                          -          403 403 403 403 200 401
GET   /api/v1/schema/                                         -          200 200 200 200 200 401
GET   /api/v1/docs/                                           -          200 200 200 200 200 401
"""


class Row(NamedTuple):
    method: str
    path: str
    body: dict
    expected: dict


ROWS = [
    Row(method, address, BODIES[body], dict(zip(PEOPLE, statuses, strict=True)))
    for method, address, body, *statuses in map(str.split, TABLE.splitlines()[2:])
]
# One that somebody may make, for each address and method.
ALLOWED = list(
    {
        (row.method, row.path): row
        for row in reversed(ROWS)
        if any(status < "400" for status in row.expected.values())
    }.values()
)
